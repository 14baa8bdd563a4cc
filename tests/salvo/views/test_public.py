"""Results, the picture, feeds, exports and the record: what they say, and what they keep back."""

import csv
import io
import re
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.test import Client
from icalendar import Calendar
from openpyxl import load_workbook
from PIL import Image

from salvo.domain import deadlines
from sessions_app.domain import lifecycle
from tests.support.games import phone_of
from tests.support.salvo import (
    GAME_KEY,
    change_status,
    closed_salvo,
    enter,
    finished_salvo,
    locked_salvo,
    open_salvo,
    play_round,
    publish_round,
    running_salvo,
    send,
    ship_cells,
    sink,
    state_of,
    undo_round,
    water,
    words,
)

pytestmark = pytest.mark.django_db

ATOM = {"": "http://www.w3.org/2005/Atom"}
PUBLIC = ["", "results/", "display/", "live/", "log/", "record.json", "rounds/1/"]
PUBLIC += ["rounds.atom", "deadlines.ics"]
AWKWARD = ["<script>x</script>", "=SUM(A1)", "[url]x[/url]", "**Zoë** 🚢", '"a",b;c']


def get(game, path, **options):
    return Client().get(f"/g/{game.code}/{path}", **options)


def events(game):
    return Calendar.from_ical(get(game, "deadlines.ics").content).walk("VEVENT")


def entries(game):
    return ElementTree.fromstring(get(game, "rounds.atom").content).findall("entry", ATOM)


class TestSecrets:
    @pytest.mark.parametrize("stage", [running_salvo, finished_salvo])
    def test_nothing_public_holds_the_key_or_a_ship_before_the_close(self, host, stage):
        game = stage(host)
        for path in PUBLIC:
            response = get(game, path)
            assert response.status_code == 200, path
            assert GAME_KEY.hex() not in response.text
            assert "data-ship" not in response.text
        assert not {"game_key", "ocean", "orders"} & set(get(game, "record.json").json())
        assert get(game, "ocean/").status_code == 404

    def test_games_that_differ_only_in_secrets_look_the_same(self, host, time_machine):
        """The oceans differ, other players fire the shots, and other orders wait for round 2."""
        time_machine.move_to("2026-06-01 12:00Z", tick=False)
        games = [locked_salvo(host, game_key=bytes([n]) * 32) for n in (1, 2)]
        cells = [cell for cell in water(games[0]) if cell in water(games[1])]
        seen = []
        for game, step in zip(games, (1, -1), strict=True):
            play_round(game, {n: [cell] for n, cell in enumerate(cells[:5][::step], start=1)})
            send(game, 2, cells[::step][:3])
            text = "".join(get(game, path).text for path in PUBLIC).replace(game.code, "CODE")
            seen.append(re.sub(r"[0-9a-f]{8}[0-9a-f-]*|csrfmiddlewaretoken[^>]*", "", text))
        assert seen[0] == seen[1]

    def test_a_board_shows_no_other_players_orders(self, host):
        game = locked_salvo(host)
        send(game, 2, ["K13", "K14"])
        assert not re.search("K13,? K14", phone_of("Ada").get(game.board_url).text)


class TestResults:
    def test_a_rounds_page(self, host):
        game = locked_salvo(host)
        target = ship_cells(game, 2)[0]
        page = get(play_round(game, {1: [target], 3: [target]}, next_shots=4), "rounds/1/").text
        assert f'<li class="hit">{target} hit x2</li>' in page
        assert f"[img]http://testserver/g/{game.code}/rounds/1.png[/img]" in page
        assert "Round 2: 4 shots each, due" in page
        assert [get(game, f"rounds/{n}/").status_code for n in (0, 2)] == [404, 404]

    def test_standings_go_by_the_round_that_sank_each_player(self, host):
        page = get(sink(sink(locked_salvo(host), 2), 4), "results/").text
        page = page.split("Standings")[1].split("</table>")[0]
        assert re.findall(r"<bdi>(\w+)", page) == ["Ada", "Cy", "Ed", "Di", "Bo"]

    def test_results_lead_with_the_champion_and_give_places(self, host):
        game = sink(sink(locked_salvo(host), 2), 3)
        assert "– Ed Afloat 4th Cy Sunk in round 3 5th Bo" in words(get(game, "results/"))
        assert "Champion" not in words(get(game, "results/"))
        page = words(get(sink(sink(game, 4), 5), "results/"))
        assert "Champion Ada" in page.split("Standings")[0]
        assert "1st Ada Winner 2nd Ed" in page
        assert "afloat. Ada 1 Ed 2 Di 3" in page
        assert "afloat. Ada 1 Ed 2 Di 3" in words(get(game, "display/"))

    def test_a_win_by_disqualification_says_so_wherever_it_is_told(self, host):
        game = sink(locked_salvo(host), 2, 3, 4)
        change_status(game, 5, "disqualified")
        said = "Ada wins, with the last fleet afloat. A disqualification brought this about."
        for path in ("results/", "display/"):
            assert f"Champion Ada {said}" in words(get(game, path))
        assert f"Game over. {said}" in words(get(game, f"rounds/{len(entries(game))}/"))

    def test_results_list_the_latest_rounds_and_lead_to_all(self, host):
        game = locked_salvo(host)
        for _ in range(11):
            play_round(game)
        assert get(game, "results/").text.count("0 hits in 5 shots") == 10
        assert get(game, "results/?rounds=all").text.count("0 hits in 5 shots") == 11

    def test_the_picture_keeps_its_address_and_follows_a_correction(self, host):
        game = running_salvo(host)
        first = get(game, "rounds/1.png")
        assert Image.open(io.BytesIO(first.content)).format == "PNG"
        assert "public" in first["Cache-Control"]
        assert get(play_round(game), "rounds/1.png").content == first.content
        assert get(game, "rounds/1.png", HTTP_IF_NONE_MATCH=first["ETag"]).status_code == 304

        second = get(game, "rounds/2.png").content
        undo_round(game, "A mistake.")
        assert b"was undone" in get(game, "rounds/2.png").content
        enter(game, {1: ["H8"]})
        publish_round(game)
        assert get(game, "rounds/2.png").content not in (first.content, second)
        assert "rounds/2.png?attempt=2[/img]" in get(game, "rounds/2/").text

    def test_the_replay_reveals_the_ocean_and_who_sank_what(self, host):
        game = closed_salvo(host)
        start, after = get(game, "ocean/?round=x").text, get(game, "ocean/?round=1").text
        assert (start.count("data-ship="), start.count("data-shot")) == (75, 0)
        assert after.count("data-shot") == 15
        assert after.split("Who sank what")[1].count('scope="row"') == 20

    @pytest.mark.parametrize("path", ["results/", "display/", "rounds.atom", "deadlines.ics"])
    def test_before_the_lock(self, host, path):
        assert get(open_salvo(host), path).status_code == 200

    def test_pages_make_as_many_queries_for_a_big_long_game(
        self, host, host_client, django_assert_max_num_queries
    ):
        def visit(game, most):
            with django_assert_max_num_queries(most) as queries:
                host_client.get(game.dashboard_url)
                phone_of("Ada").get(game.board_url)
                get(game, "results/")
                get(game, "record.json")
                host_client.get(f"{game.dashboard_url}tracking.xlsx")
            return len(queries)

        few = visit(running_salvo(host), 90)
        big = locked_salvo(host, 40)
        for _ in range(4):
            play_round(big)
        visit(big, few)


class TestFeeds:
    def test_atom_has_each_round_and_tells_of_an_undo(self, host):
        game = play_round(running_salvo(host))
        before = [entry.findtext("id", namespaces=ATOM) for entry in entries(game)]
        undo_round(game, "A <b>mistake.")
        publish_round(game)
        now = entries(game)
        assert [entry.findtext("title", namespaces=ATOM) for entry in now] == [
            "Round 2 results (corrected)",
            "Round 2 was undone",
            "Round 1 results",
        ]
        assert [entry.findtext("id", namespaces=ATOM) in before for entry in now] == [
            False,
            False,
            True,
        ]
        assert now[1].findtext("summary", namespaces=ATOM) == "A &lt;b&gt;mistake."

    def test_the_calendar_has_a_reminder_and_follows_an_extension(self, host):
        game = locked_salvo(host, title="A; B, C")
        before = events(game)[0]
        later = state_of(game).round.deadline.replace(microsecond=0) + timedelta(days=1)
        deadlines.change_deadline(game, host, later)
        after = events(game)[0]
        assert (after["uid"], after.start) == (before["uid"], later)
        assert after["sequence"] > before["sequence"]
        assert after["summary"] == "Orders due: round 1 of A; B, C"
        assert after.walk("VALARM")[0]["trigger"].dt == timedelta(hours=-2)

    def test_it_holds_the_coming_deadlines_which_keep_their_identity(self, host):
        first, *coming = events(game := locked_salvo(host))
        assert [(each.start - first.start).days for each in coming] == [2, 4, 6, 8, 10, 12, 14]
        assert {str(each["status"]) for each in coming} == {"TENTATIVE"}
        opened = events(play_round(game))[0]
        assert (opened["uid"], opened.get("status")) == (coming[0]["uid"], None)

    def test_it_is_never_empty_and_rings_for_no_deadline_that_does_not_apply(self, host):
        paused = running_salvo(host)
        lifecycle.pause(paused, host, "Holiday.")
        for game in (open_salvo(host), paused, closed_salvo(host)):
            (event,) = events(game)
            assert (event["summary"], event.walk("VALARM")) == (
                "Autumn Salvo: no deadline is running",
                [],
            )

    def test_pages_link_to_it_for_subscribing(self, host):
        game = locked_salvo(host)
        assert f'"webcal://testserver/g/{game.code}/deadlines.ics"' in get(game, "results/").text


class TestSpreadsheet:
    def download(self, client, game):
        workbook = load_workbook(
            io.BytesIO(client.get(f"{game.dashboard_url}tracking.xlsx").content)
        )
        text = client.get(f"{game.dashboard_url}shots.csv").content.decode("utf-8-sig")
        return workbook, list(csv.reader(io.StringIO(text)))

    def test_the_ocean_the_players_and_every_shot(self, host, host_client):
        game = locked_salvo(host)
        ship = ship_cells(game, 2)[:3]
        workbook, rows = self.download(host_client, play_round(game, {1: ship, 5: None}))
        assert workbook.sheetnames == ["Ocean", "Players", "Shots", "Rounds"]
        row, column = ord(ship[0][0]) - ord("A"), int(ship[0][1:]) - 1
        assert workbook["Ocean"].cell(row + 2, column + 2).value == "Bo (sunk)"
        assert [cell.value for cell in workbook["Players"][3]][:3] == [2, "Bo", "active"]
        assert rows[1] == [
            "1",
            "",
            "Ada",
            "1",
            ship[0],
            "hit",
            "Bo",
            "yes",
            "entered by the moderator",
        ]
        assert [row[-1] for row in rows[-3:]] == ["random"] * 3
        assert len(rows) == workbook["Shots"].max_row == 1 + 3 + 3 + 3

    def test_a_ship_is_sunk_once_however_many_shots_hit_its_last_cell(self, host, host_client):
        *first, last = ship_cells(game := locked_salvo(host), 2)[:3]
        play_round(play_round(game, {1: first}), {player: [last] for player in (1, 3, 4)})
        workbook, rows = self.download(host_client, game)
        assert [row[7] for row in rows if row[4] == last] == ["yes", "", ""]
        assert workbook["Rounds"]["I3"].value.endswith("of Bo, by Ada, Cy, Di")

    def test_a_leavers_cells_are_open_water(self, host, host_client):
        hit, missed, *_ = ship_cells(game := locked_salvo(host), 2)
        change_status(play_round(game, {1: [hit]}), 2, "resigned")
        workbook, _ = self.download(host_client, play_round(game, {1: [missed]}))
        ocean = {
            f"{row[0]}{column}": value
            for row in list(workbook["Ocean"].values)[1:]
            for column, value in enumerate(row[1:], start=1)
        }
        assert (ocean[hit], ocean[missed]) == ("hit", "miss")
        assert not any("Bo" in (value or "") for value in ocean.values())
        assert workbook["Players"]["E3"].value is None

    def test_shots_that_were_never_fired_are_marked(self, host, host_client):
        game = sink(locked_salvo(host), 3, 4, 5)
        while len(cells := ship_cells(game, 2)) > 1:
            play_round(game, {1: cells[1:4]})
        _, rows = self.download(
            host_client, play_round(game, {1: [cells[0], "A1"], 2: ["A2", "A3"]})
        )
        assert [(row[1], row[5] == "not fired") for row in rows[-4:]] == [
            ("1", False),
            ("", True),
        ] * 2


def test_names_stay_text_everywhere(host, host_client):
    game = closed_salvo(host, names=AWKWARD, title=AWKWARD[0])
    last = len(state_of(game).publications)
    pages = [
        get(game, path)
        for path in ("", "results/", "display/", f"rounds/{last}/", "ocean/?round=1")
    ]
    pages += [host_client.get(game.dashboard_url + path) for path in ("", "ocean/", "messages/")]
    pages.append(phone_of(AWKWARD[0]).get(game.board_url))
    for page in pages:
        assert "&lt;script&gt;x" in page.text
        assert "<script>x" not in page.text
    assert "<script>" not in entries(game)[0].findtext("summary", namespaces=ATOM)

    workbook, rows = TestSpreadsheet().download(host_client, game)
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} <= {"s", "n"}
    assert [cell.value for cell in workbook["Players"]["B"][1:]] == AWKWARD
    assert not any(value.startswith("=") for row in rows for value in row)
