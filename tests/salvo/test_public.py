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

from salvo.services import deadlines, rounds
from sessions_app.services import lifecycle
from tests.support.games import phone_of
from tests.support.salvo import (
    GAME_KEY,
    closed_salvo,
    enter,
    finished_salvo,
    locked_salvo,
    open_salvo,
    play_round,
    running_salvo,
    send,
    ship_cells,
    sink,
    state_of,
    water,
)

pytestmark = pytest.mark.django_db

ATOM = {"": "http://www.w3.org/2005/Atom"}
PUBLIC = ["", "results/", "display/", "chart/", "live/", "log/", "record.json", "rounds/1/"]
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
        page = get(sink(sink(locked_salvo(host), 2), 4), "results/").text.split("Standings")[1]
        assert re.findall(r"<bdi>(\w+)", page) == ["Ada", "Cy", "Ed", "Di", "Bo"]

    def test_the_picture_keeps_its_address_and_follows_a_correction(self, host):
        game = running_salvo(host)
        first = get(game, "rounds/1.png")
        assert Image.open(io.BytesIO(first.content)).format == "PNG"
        assert "public" in first["Cache-Control"]
        assert get(play_round(game), "rounds/1.png").content == first.content
        assert get(game, "rounds/1.png", HTTP_IF_NONE_MATCH=first["ETag"]).status_code == 304

        second = get(game, "rounds/2.png").content
        rounds.undo(game, host, "A mistake.")
        assert b"was undone" in get(game, "rounds/2.png").content
        enter(game, {1: ["H8"]})
        rounds.publish(game, host)
        assert get(game, "rounds/2.png").content not in (first.content, second)
        assert "rounds/2.png?attempt=2[/img]" in get(game, "rounds/2/").text

    def test_the_replay_reveals_the_ocean_and_who_sank_what(self, host):
        game = closed_salvo(host)
        start, after = get(game, "ocean/?round=x").text, get(game, "ocean/?round=1").text
        assert (start.count("data-ship"), start.count("data-shot")) == (75, 0)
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
        rounds.undo(game, host, "A <b>mistake.")
        rounds.publish(game, host)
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
        (before,) = events(game)
        later = state_of(game).round.deadline.replace(microsecond=0) + timedelta(days=1)
        deadlines.change_deadline(game, host, later)
        (after,) = events(game)
        assert (after["uid"], after.start) == (before["uid"], later)
        assert after["sequence"] > before["sequence"]
        assert after["summary"] == "Orders due: round 1 of A; B, C"
        assert after.walk("VALARM")[0]["trigger"].dt == timedelta(hours=-2)

    def test_no_reminder_rings_for_a_deadline_that_no_longer_applies(self, host):
        game = running_salvo(host)
        assert [str(event["summary"])[:19] for event in events(game)] == ["Orders due: round 2"]
        lifecycle.pause(game, host, "Holiday.")
        assert events(game) == []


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
