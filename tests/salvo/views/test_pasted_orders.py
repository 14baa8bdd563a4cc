"""The moderator enters orders, without JavaScript."""

import io
import random
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from benchmarks.rig.games import paste_preview_fields
from common.errors import Refused
from salvo.domain.orders.saving import enter_orders
from salvo.models import Orders
from salvo.records.verify import verify
from sessions_app.domain import lifecycle, roster
from sessions_app.models import Session
from tests.support.games import fresh
from tests.support.salvo import (
    cells_of,
    enter,
    hidden,
    locked_salvo,
    play_round,
    publish_round,
    send,
    ship_cells,
    sink,
    state_of,
    submit,
    ticks_on,
    water,
    words,
)
from tests.support.visits import record_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def game(host):
    return locked_salvo(host)


def ticked(preview):
    lines = [row["line"] for row in preview.context["rows"] if row["is_ticked"]]
    return [(line.text, line.value) for line in lines]


class TestPasting:
    def paste(self, client, game, message, **fields):
        return client.post(f"{game.dashboard_url}orders/", {"message": message, **fields})

    def confirm(self, client, shown, changes=None):
        """Press Save, with the fields as the preview fills them in."""
        fields = paste_preview_fields(shown) | (changes or {})
        return client.post(shown.request["PATH_INFO"], fields)

    def saved(self, game):
        return {player: row.shots for player, row in state_of(game).orders.items()}

    def test_what_was_understood_is_shown_before_it_is_saved(self, game, host_client):
        message = "> A1 hit\nRound 1 shots: delta four and H12. Thanks!"
        shown = self.paste(host_client, game, message, player=2)
        assert ticks_on(shown) == {"A1": False, "D4": False, "H12": False}
        assert "Bo D4, H12 Row 1 This is not a plain list of cells." in words(shown)
        checked = self.confirm(host_client, shown, {"tick": 0, "action": "check"})
        assert ticks_on(checked) == {"A1": False, "D4": True, "H12": True}
        assert "Only 2 of 3 shots used." in words(checked)
        assert self.saved(game) == {}
        self.confirm(host_client, checked)
        assert state_of(game).orders[2].shots == "D4 H12"

    @pytest.mark.parametrize("sender", ["Bo", "Robert"])
    @pytest.mark.parametrize(
        "prose",
        ["my cruiser sits on B2 B3 B4", "should I try D4 H12 M9?", "D4 H12, driving up the M6"],
    )
    def test_a_guess_is_never_saved_by_default(self, game, host_client, sender, prose):
        shown = self.paste(host_client, game, f"Ada: A1\n{sender}: {prose}")
        assert (ticked(shown), set(ticks_on(shown).values())) == ([("Ada", "A1")], {False})
        done = self.confirm(host_client, shown, {"name-1": "Bo"})
        assert self.saved(game) == {1: "A1"}
        assert "Nothing was ticked for Bo" in words(host_client.get(done.url))

    def test_a_players_own_orders_are_replaced_only_by_ticking(self, game, host_client):
        send(game, 2, ["C3"])
        shown = self.paste(host_client, game, "Ada: A1\nBo: D4")
        assert (ticked(shown), ticks_on(shown)) == ([("Ada", "A1")], {"D4": False})
        assert "Ticked shots replace C3, sent by the player." in words(shown)
        done = self.confirm(host_client, shown)
        assert self.saved(game) == {1: "A1", 2: "C3"}
        assert "Nothing was ticked for Bo" in words(host_client.get(done.url))
        self.confirm(host_client, self.paste(host_client, game, "Bo: D4"), {"tick": 0})
        assert self.saved(game) == {1: "A1", 2: "D4"}

    @pytest.mark.parametrize("answer", [{}, {"name-0": "Bo", "typed-0": "E5"}])
    def test_orders_saved_since_the_preview_are_not_replaced(self, game, host_client, answer):
        shown = self.paste(host_client, game, "Bo: D4")
        send(game, 2, ["C3"])
        again = self.confirm(host_client, shown, answer)
        assert "replace C3, sent by the player" in words(again)
        assert (ticks_on(again), self.saved(game)) == ({"D4": False}, {2: "C3"})

    def test_nor_are_orders_saved_just_before_the_lock_is_taken(self, game):
        seen = state_of(game).orders
        send(game, 2, ["C3"])
        with pytest.raises(Refused, match="Bo have just changed"):
            enter_orders(game, game.organizer, {2: cells_of(["D4"])}, seen=seen)
        assert self.saved(game) == {2: "C3"}

    def test_choosing_a_sender_who_has_their_own_orders_asks_again(self, game, host_client):
        send(game, 2, ["C3"])
        shown = self.paste(host_client, game, "From: Robert\nD4")
        assert "Robert D4 Row 1 Nobody on the roster has this name." in words(shown)
        again = self.confirm(host_client, shown, {"name-0": "Bo"})
        assert (ticks_on(again), self.saved(game)) == ({"D4": False}, {2: "C3"})

    @pytest.mark.parametrize(
        ("message", "is_ticked"),
        [("H11 instead of H12", False), ("*H11", False), ("H11", False), ("D4 H11 M9", True)],
    )
    def test_only_a_whole_list_starts_as_replacing_what_was_entered(
        self, game, host_client, message, is_ticked
    ):
        enter(game, {1: ["D4", "H12", "M9"]})
        shown = self.paste(host_client, game, message, player=1)
        assert bool(ticked(shown)) == is_ticked
        assert "replace D4, H12, M9, entered by the moderator" in words(shown)

    def test_a_name_that_is_a_guess_is_not_chosen(self, game, host_client):
        shown = self.paste(host_client, game, "Ada — Today at 9:14 PM\n@Bo D4 H12 M9")
        assert "may only be quoted or spoken to." in words(shown)
        assert self.confirm(host_client, shown).status_code == 422
        assert self.saved(game) == {}

    def test_every_line_of_any_paste_is_in_the_preview(self, game, host_client):
        starts = ["", "", "Ada: ", "Bo\t", "@Cy ", "From: ", "> ", "[9:14] Di: ", "- ", "Bob: "]
        starts += ["Ed wrote: ", "[quote=Bo]", "Ada\n", "\n", "[/quote]", "<b>", "w" * 210]
        ends = ["", "", " D4", " H12 M9", " Z9", " - Ada", "[/quote]", " 9:14 PM"]
        chance = random.Random(23)
        for _ in range(40):
            marks = [f"line{letter}" for letter in "abcdefgh"]
            lines = [chance.choice(starts) + mark + chance.choice(ends) for mark in marks]
            page = self.paste(host_client, game, "\n".join(lines), player=chance.choice(["", 1]))
            preview = page.text.partition('class="checklist"')[2].partition('name="list"')[0]
            assert set(re.findall("line[a-h]\\b", preview)) == set(marks), lines

    def test_the_paste_stays_on_the_page_to_be_edited(self, game, host_client):
        paste = "Ada: A1\nBob: B2"
        assert f"{paste}</textarea>" in self.paste(host_client, game, paste).text

    @pytest.mark.parametrize(
        ("changes", "cause"),
        [
            ({"tick": [0, 1]}, "It is not clear who sent this"),
            ({"tick": [0, 2]}, "out of the game (eliminated)"),
            ({"name-1": "Bo", "typed-1": "B2 or so"}, "Type only cells of this ocean"),
            ({"name-1": "Bo", "typed-1": "B1 B2 B3 B4"}, "That is 4 shots"),
        ],
    )
    def test_one_bad_line_that_is_ticked_stops_them_all(self, game, host_client, changes, cause):
        shown = self.paste(host_client, sink(game, 5), "Ada: A1\nBob: B2\nEd: C3")
        response = self.confirm(host_client, shown, changes)
        assert (response.status_code, ticked(response)) == (422, [("Ada", "A1")])
        assert cause in words(response).partition("Nothing was saved.")[2][:60]
        assert state_of(game).orders == {}

    @pytest.mark.parametrize("changes", [{"ticked-1": []}, {"name-1": ""}, {"tick": 0}])
    def test_a_ticked_message_can_be_left_out(self, game, host_client, changes):
        shown = self.paste(host_client, game, "Ada: A1\nBo: B2")
        self.confirm(host_client, self.confirm(host_client, shown, {"action": "edit"}), changes)
        assert self.saved(game) == {1: "A1"}

    @pytest.mark.parametrize("kind", ["csv", "xlsx"])
    def test_a_forms_export_is_uploaded(self, game, host_client, kind):
        rows = [
            ["Timestamp", "Email", "Name", "Shots"],
            ["2026-08-11 21:14", "a1@example.org", "ada", "D4, H12, M9"],
            ["2026-08-11 21:15", "r@example.org", "Robert", "C3"],
            ["2026-08-11 21:16", "b@example.org", "Bo", "A1\nB7"],
        ]
        file = io.BytesIO("\r\n".join(",".join(map('"{}"'.format, row)) for row in rows).encode())
        if kind == "xlsx":
            book, file = Workbook(), io.BytesIO()
            for row in rows:
                book.active.append(row)
            book.save(file)
        upload = SimpleUploadedFile(f"orders.{kind}", file.getvalue())
        done = self.confirm(host_client, self.paste(host_client, game, "", file=upload))
        assert self.saved(game) == {1: "D4 H12 M9", 2: "A1 B7"}
        assert "Nothing was ticked for Robert," in words(host_client.get(done.url))

    def test_of_two_columns_of_players_the_moderator_picks_the_senders(self, game, host_client):
        shown = self.paste(host_client, game, "Target,Name,Shots\nCy,Ada,D4\nDi,Bo,A1")
        assert ticked(shown) == []
        column = [each.heading for each in shown.context["choices"][0].columns].index("Name")
        fields = {"sheets": shown.context["packed_sheets"], "column": column}
        self.confirm(host_client, self.paste(host_client, game, "", **fields))
        assert self.saved(game) == {1: "D4", 2: "A1"}

    def test_a_check_made_for_an_earlier_round_saves_nothing(self, game, host_client):
        shown = self.paste(host_client, game, "Ada: A1")
        play_round(game)
        response = self.confirm(host_client, shown)
        assert "Round 1 has been published since" in words(response)
        assert state_of(game).orders == {}

    def test_a_paste_begun_in_an_earlier_round_is_questioned(self, game, host_client):
        began = hidden(host_client.get(game.dashboard_url))
        response = self.paste(host_client, play_round(game), "Ada: A1", **began)
        assert "Do these orders belong to round 2?" in words(response)
        assert (response.status_code, self.saved(game)) == (422, {})
        self.confirm(host_client, response)
        assert self.saved(game) == {1: "A1"}

    def test_orders_entered_for_the_wrong_player_can_be_withdrawn(self, game, host_client):
        enter(game, {1: ["A1"]})
        send(game, 2, ["B2"])
        assert submit(host_client, f"{game.dashboard_url}orders/1/withdraw/").status_code == 302
        refused = submit(host_client, f"{game.dashboard_url}orders/2/withdraw/")
        assert "Bo has no orders that a host entered." in words(refused)
        assert list(state_of(game).orders) == [2]

        publish_round(game)
        assert state_of(game).game.rounds[0].volleys[1].random
        lifecycle.cancel(game, game.organizer, "Enough.")
        assert verify(record_of(game)).confirmed

    def test_twenty_messages_take_one_paste_and_one_confirmation(self, host, host_client):
        game = locked_salvo(host, 20)
        message = "\n".join(
            f"{name} — Today at 9:14 PM\nA{number}, B{number} and C{number}\n"
            for number, name in enumerate(state_of(game).names, start=1)
        )
        shown = self.paste(host_client, game, message)
        assert not Orders.objects.exists()
        self.confirm(host_client, shown)
        assert self.saved(game) == {n: f"A{n} B{n} C{n}" for n in range(1, 21)}

    def test_senders_are_listed_by_name_with_numbers_in_order(self, host, host_client):
        page = host_client.get(f"{locked_salvo(host, 21).dashboard_url}orders/")
        assert " ".join(["Ed", *(f"Sailor {n}" for n in range(6, 22))]) in words(page)

    def test_an_unclear_sender_gets_a_chooser(self, game, host_client):
        message = "Ada: Next to C4, so D4\nBob: B2\nMod: C3 was a hit"
        shown = self.paste(host_client, game, message)
        self.confirm(host_client, shown, {"ticked-0": "D4", "name-1": "Bo"})
        assert self.saved(game) == {1: "D4", 2: "B2"}

    def test_shots_with_no_name_ask_for_their_sender(self, game, host_client):
        assert "It is not clear who sent this." in words(self.paste(host_client, game, "D4 H12"))

    def test_lines_that_name_others_do_not_go_to_the_chosen_sender(self, game, host_client):
        shown = self.paste(host_client, game, "Ada: D4\nBo: A1", player=1)
        self.confirm(host_client, shown)
        assert self.saved(game) == {1: "D4", 2: "A1"}

    @pytest.mark.parametrize("follow_up", ["H11 instead of H12", "*H11", "D4 H11 M9"])
    @pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
    def test_the_moderator_chooses_among_a_players_messages(
        self, game, host_client, follow_up, step
    ):
        thread = ["[21:14] Ada: D4 H12 M9", "[21:15] Bo: A1", f"[21:16] Ada: {follow_up}"]
        shown = self.paste(host_client, game, "\n".join(thread[::step]))
        assert words(shown).count("several messages") == 2
        assert ticked(shown) == [("Bo", "A1")]
        first, second = ["ticked-0", "ticked-2"][::step]
        self.confirm(host_client, shown, {first: ["D4", "M9"], second: "H11"})
        assert sorted(self.saved(game)[1].split()) == ["D4", "H11", "M9"]

    def test_a_post_that_names_no_round_saves_nothing(self, game, host_client):
        shown = self.paste(host_client, game, "Ada: A1 B2\nBo: C3")
        page = self.confirm(host_client, shown, {"move": ""})
        assert ("lacks the hidden fields" in words(page), self.saved(game)) == (True, {})

    @pytest.mark.parametrize("message", ["Ada:", "Ada: sorry, later", "hello"])
    def test_no_shots_are_never_said_to_be_saved(self, game, host_client, message):
        shown = self.paste(host_client, game, message)
        assert "This names no cell" in words(shown)
        refused = self.confirm(host_client, shown, {"tick": 0, "name-0": "Ada"})
        assert ("at least one shot" in words(refused), self.saved(game)) == (True, {})

    def test_too_many_messages_are_refused_by_name(self, game, host_client):
        assert "120 messages at most" in words(self.paste(host_client, game, "Ada: A1\n" * 121))

    def test_the_last_orders_say_that_they_publish_the_round(self, host, host_client):
        game = locked_salvo(host, options={"resolves": "all_in"})
        enter(game, {player: ["A1"] for player in (3, 4, 5)})
        unwarned = self.paste(host_client, game, "Ada: A1")
        assert "publishes round 1" not in words(unwarned)
        send(game, 2, ["A1"])
        warned = self.confirm(host_client, unwarned)
        assert "Save these orders and publish round 1" in words(warned)
        assert state_of(game).round_number == 1
        done = self.confirm(host_client, warned)
        assert "Round 1 is published." in words(host_client.get(done.url))

    def test_a_whole_game_for_players_who_never_open_the_site(self, host_client):
        host_client.post("/organize/new/", {"title": "By post", "mode": "salvo"})
        game = Session.objects.get()
        roster.add_players(game, game.organizer, ["Ada", "Bo", "Cy", "Di", "Ed"])
        host_client.post(f"{game.dashboard_url}lock/")
        while (state := state_of(game)).round:
            _ada, *others = state.game.active
            shots = " ".join(ship_cells(game, others[0])[: state.round.shots])
            lines = [
                f"Ada: {shots}",
                *(f"{name}: {water(game)[0]}" for name in state.named(others)),
            ]
            shown = self.paste(host_client, game, "\n".join(lines))
            self.confirm(host_client, shown)
            submit(host_client, f"{game.dashboard_url}resolve/", {"next_shots": 15})
            assert state_of(game).round_number > state.round_number
        host_client.post(f"{game.dashboard_url}close/")
        assert (fresh(game).is_closed, game.outcome().winner.name) == (True, "Ada")
