"""Orders ahead, substitutes and announced sinkings (S11), from the pages to the verifier."""

import io
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from openpyxl import load_workbook

from common.errors import Refused
from fleets.coordinates import parse_shots
from salvo.domain.orders import saving
from salvo.domain.substitutes import substitute
from salvo.records.verify import verify
from sessions_app.domain import lifecycle, settings
from sessions_app.domain.due import do_due_work
from sessions_app.records.reader import RecordError
from tests.support.games import phone_of
from tests.support.salvo import (
    enter,
    locked_salvo,
    open_salvo,
    play_round,
    publish_round,
    send,
    ship_cells,
    ship_cells_on,
    sink,
    state_of,
    submit,
    undo_round,
    water,
    words,
)
from tests.support.visits import record_of, save_settings

pytestmark = pytest.mark.django_db


def leave(game, player, number, shots):
    cells = parse_shots(" ".join(shots), 15) if shots else []
    saving.leave_orders_ahead(game, game.entries.all()[player - 1], {number: cells})


def closed_record(game):
    lifecycle.cancel(game, game.organizer, "Enough.")
    return record_of(game)


def sheet(client, game, name):
    content = client.get(f"{game.dashboard_url}tracking.xlsx").content
    headings, *rows = load_workbook(io.BytesIO(content))[name].values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def post(client, game):
    page = client.get(game.dashboard_url).text
    return re.search(r'<textarea id="post-text".*?>(.*?)<', page, re.S)[1]


def test_each_is_off_unless_chosen(host):
    game = locked_salvo(host)
    with pytest.raises(Refused, match="does not take orders ahead"):
        leave(game, 1, 2, ["A1"])
    with pytest.raises(Refused, match="no substitutes"):
        substitute(game, host, 1, "Zed")
    play_round(game, {1: ship_cells(game, 2)[:3]})
    assert "sank" not in Client().get(f"/g/{game.code}/rounds/1/").text
    record = closed_record(game)
    assert "house_rules" not in record
    assert "sunk" not in record["rounds"][0]["waves"][0]


def test_those_chosen_are_in_the_announcement_the_opening_post_and_the_record(host, host_client):
    game = open_salvo(host)
    save_settings(host_client, game, **{"options-substitutes": "on"})
    host_client.post(f"{game.dashboard_url}lock/")
    assert "House rules Substitutes:" in words(Client().get(game.get_absolute_url()))
    assert "Substitutes:" in post(host_client, game)
    assert record_of(game)["house_rules"] == ["substitutes"]


class TestOrdersAhead:
    @pytest.fixture
    def game(self, host):
        return locked_salvo(host, options={"orders_ahead": True, "resolves": "all_in"})

    def test_they_become_the_saved_orders_cut_to_the_rounds_shots(self, game, host, host_client):
        cells = water(game)[:5]
        url = f"/g/{game.code}/orders/ahead/"
        page = phone_of("Ada").post(url, {"shots-2": " ".join(cells)}, follow=True)
        assert f"Left for round 2: {', '.join(cells)}." in words(page)
        assert sheet(host_client, game, "Players")[0]["Left for round 2"] == ", ".join(cells)
        publish_round(game, next_shots=4)
        board = words(phone_of("Ada").get(game.board_url))
        assert f"Orders saved: {', '.join(cells[:4])}." in board
        assert "left ahead" in board

        undo_round(game, "It should have been five.")
        publish_round(game, next_shots=5)
        assert state_of(game).orders[1].shots == " ".join(cells)
        publish_round(game)
        assert sheet(host_client, game, "Shots")[15]["Orders"] == "left ahead"
        assert "orders_ahead" not in record_of(game)
        record = closed_record(game)
        assert (record["version"], "left ahead" in verify(record).confirmed[-1]) == (1, True)
        record["orders_ahead"][0]["shots"].reverse()
        with pytest.raises(RecordError, match="Ada did not leave those orders"):
            verify(record)

    def test_only_for_the_next_three_rounds_and_they_can_be_taken_back(self, game, host):
        for number in (1, 5):
            with pytest.raises(Refused, match="rounds 2 to 4"):
                leave(game, 1, number, ["A1"])
        leave(game, 1, 2, ["A1"])
        phone_of("Ada").post(f"/g/{game.code}/orders/ahead/", {"shots-2": ""})
        publish_round(game)
        assert state_of(game).orders == {}

    def test_switching_the_rule_off_drops_none(self, game, host):
        leave(game, 1, 2, ["A1"])
        settings.change_settings(
            game,
            host,
            {"options": {**game.options, "orders_ahead": False}},
            cause="technical",
            note="No more.",
        )
        board = words(phone_of("Ada").get(game.board_url))
        assert ("Round 2 A1" in board, "Leave orders for later" in board) == (True, False)
        publish_round(game)
        assert state_of(game).orders[1].shots == "A1"
        publish_round(game)
        assert verify(closed_record(game)).confirmed

    def test_pages_say_why_the_round_waits(self, game, host_client):
        leave(game, 1, 2, ["A1"])
        publish_round(game)
        enter(game, {player: ["A1"] for player in range(2, 6)})
        assert "save them again: Ada" in words(host_client.get(game.dashboard_url))
        assert "Save them again to let it" in words(phone_of("Ada").get(game.board_url))
        assert "make it wait for the deadline" in words(phone_of("Bo").get(game.board_url))

    def test_they_never_make_a_round_resolve_before_its_deadline(self, game, host, time_machine):
        leave(game, 1, 2, ["A1"])
        leave(game, 1, 3, ["A1"])
        publish_round(game)
        enter(game, {player: ["A1"] for player in range(2, 6)})
        assert (state_of(game).round_number, state_of(game).waiting_for) == (2, [])
        time_machine.move_to(timezone.now() + timedelta(days=3))
        assert "round 2 was resolved" in do_due_work()[0]

        enter(game, {player: ["A1"] for player in range(2, 6)})
        send(game, 1, ["A1"])
        assert state_of(game).round_number == 4


class TestSubstitutes:
    @pytest.fixture
    def game(self, host):
        return locked_salvo(host, options={"substitutes": True, "orders_ahead": True})

    def test_the_substitute_gets_the_board_and_the_first_player_loses_it(self, game, host_client):
        send(game, 2, ["A1"])
        leave(game, 2, 2, ["A2"])
        url = f"{game.dashboard_url}substitute/"
        page = submit(host_client, url, {"player": 2, "name": "Zed"}, follow=True)
        message = re.search(
            r"Your ships in Autumn Salvo, Zed.*?(/g/\w+/seat/\w+/)", page.text, re.S
        )
        zed = phone_of("Zed")
        assert ship_cells_on(zed.post(message[1], follow=True)) == set(ship_cells(game, 2))
        assert phone_of("Bo").get(game.board_url).status_code == 302
        assert state_of(game).orders == {}

        assert "Bo played by Zed" in words(Client().get(f"/g/{game.code}/results/"))
        shown = host_client.post(f"{game.dashboard_url}orders/", {"message": "Zed: B2"})
        assert "Bo (played by Zed) B2" in words(shown)
        play_round(game)
        assert state_of(game).orders == {}
        assert "Zed now plays in place of Bo." in post(host_client, game)
        assert sheet(host_client, game, "Players")[1]["Played by"] == "Zed"
        record = closed_record(game)
        assert (record["version"], record["substitutions"][0]["substitute"]) == (1, "Zed")
        assert "substitute" in verify(record).confirmed[-1]
        del record["substitutions"]
        with pytest.raises(RecordError, match="substitutions are not those"):
            verify(record)

    def test_a_substitutes_win_is_theirs_everywhere(self, game, host, host_client):
        substitute(game, host, 1, "Yan")
        substitute(game, host, 1, "Zed")
        lifecycle.close(sink(game, 2, 3, 4, 5), host)
        last = f"rounds/{len(state_of(game).publications)}/"
        public = ["", "results/", "display/", "log/", "live/", "rounds.atom", "record.json", last]
        pages = {page: words(Client().get(f"/g/{game.code}/{page}")) for page in public}
        pages |= {"dashboard": words(host_client.get(game.dashboard_url))}
        pages |= {"post": post(host_client, game)}
        said = "Zed wins, with the last fleet afloat, taken over from Ada."
        assert [name for name, page in pages.items() if said not in page] == []
        assert [name for name, page in pages.items() if "Ada wins" in page] == []
        for page in ("results/", "display/"):
            assert "Champion Zed in place of Ada" in pages[page]
        assert game.log.get(action="outcome").data["substitute"] == "Zed"
        assert "by Ada (played by Zed)" in sheet(host_client, game, "Rounds")[0]["Ships sunk"]
        assert "a win for Zed, in place of Ada" in " ".join(verify(record_of(game)).confirmed)

    def test_a_substitute_shares_a_draw_under_their_own_name(self, game, host, host_client):
        substitute(game, host, 1, "Zed")
        for _ in range(5):
            play_round(game)
        submit(host_client, f"{game.dashboard_url}declare-draw/")
        for page in ("results/", "log/"):
            assert "between Zed, Bo," in words(Client().get(f"/g/{game.code}/{page}"))

    def test_the_run_of_misses_ends(self, game, host):
        play_round(play_round(game, {2: None}), {2: None})
        substitute(game, host, 2, "Zed")
        play_round(play_round(game, {2: None}), {2: None})
        assert [len(each.volleys[2].cells) for each in state_of(game).game.rounds] == [3, 1, 3, 1]
        record = closed_record(game)
        assert record["version"] == 2
        assert verify(record).confirmed

    def test_only_somebody_new_for_an_active_player_in_a_round_that_stands(self, game, host):
        with pytest.raises(Refused, match="somebody new"):
            substitute(game, host, 2, "ada")
        with pytest.raises(Refused, match="out of the game"):
            substitute(sink(game, 2), host, 2, "Zed")
        undo_round(game, "A mistake.")
        with pytest.raises(Refused, match="Publish it again"):
            substitute(game, host, 3, "Zed")


class TestAnnouncedSinkings:
    @pytest.fixture
    def game(self, host):
        return locked_salvo(host, options={"announced_sinkings": True})

    def test_results_say_where_ships_sank_and_not_whose(self, game, host_client):
        ships = sorted((ship_cells(game, player)[:3] for player in (2, 3)), key=lambda s: s[0][0])
        play_round(game, {1: ships[1], 4: ships[0]})
        listed = "; ".join(", ".join(ship) for ship in ships)
        assert f"2 ships sank: {listed}" in words(Client().get(f"/g/{game.code}/rounds/1/"))
        assert f"2 ships sank: {ships[0][0]}–{ships[0][2]}" in post(host_client, game)
        chart = Client().get(f"/g/{game.code}/").text
        assert (chart.count('data-text="sunk"'), "data-ship" in chart) == (6, False)
        assert record_of(game)["rounds"][0]["waves"][0]["sunk"] == ships
        assert sheet(host_client, game, "Rounds")[0]["Sinkings announced"] == "yes"
        assert "No ship sank." in post(host_client, play_round(game))

    def test_the_verifier_checks_them(self, game):
        record = closed_record(play_round(game, {1: ship_cells(game, 2)[:3]}))
        assert (record["version"], "sinkings" in verify(record).confirmed[-1]) == (1, True)
        record["rounds"][0]["waves"][0]["sunk"] = []
        with pytest.raises(RecordError, match="sunk"):
            verify(record)
