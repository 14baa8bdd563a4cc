"""A series whose games run by themselves, week after week (R24)."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.rig.games import Game
from sessions_app.domain.due import do_due_work
from tests.outbox.stand_ins.discord import Discord
from tests.series.season import FRIDAYS, new_series
from tests.support.due import wait
from tests.support.server import wait_until

PLAYERS = ("Ada", "Ben", "Cy", "Dee")
FIRST_START = datetime(2037, 1, 2, 19, tzinfo=UTC)
SCHEDULE = """
from datetime import date, time
from series.domain.schedule import set_schedule
from series.models import Series
series = Series.objects.get()
fridays = {"first_day": date(2037, 1, 1), "start_time": time(19), "weekdays": [4]}
set_schedule(series, series.organizer, fridays | {"time_zone": "UTC", "opening_minutes": 60})
"""


@pytest.mark.slow
def test_three_weeks_with_a_restart_of_the_server(make_server, tmp_path):
    server = make_server(env={"BATTLESHIP_PRIVATE_DESTINATIONS": "1"}, arguments=["--workers", "2"])
    server.start().move_clock(FIRST_START - timedelta(days=1))
    host, phones = server.admin(), {name: server.client() for name in PLAYERS}
    settings = {"mode": "radio", "lives": 1, "by_itself": "on", "seconds": 30}
    host.post("/series/new/", {"title": "Friday net", "code": "FRIDAY", **settings})
    server.python(SCHEDULE)
    champions = []
    with Discord(now=server.now) as discord:
        host.post("/series/FRIDAY/destinations/", discord.fields)
        for week in range(3):
            start = FIRST_START + timedelta(weeks=week)
            game = open_and_join(server, start, phones)
            server.move_clock(start)
            wait_until(lambda game=game: game.state()["stage"] == "playing", "the lock")
            if week == 1:
                sit_out_an_outage(server, game)
            record = play_and_close(server, game)
            champions.append(record["outcome"]["winner"])
            assert not any(line["by"] for line in record["log"])
            (tmp_path / "record.json").write_text(json.dumps(record))
            assert server.run("verify", tmp_path / "record.json").returncode == 0
        wait_until(lambda: sum(" wins" in text for text in discord.texts) >= 3, "the results")
    table = server.client().get("/s/FRIDAY/standings.json").json()["standings"]
    assert {row["name"]: (row["played"], row["wins"]) for row in table} == {
        name: (3, champions.count(name)) for name in PLAYERS
    }
    assert " ERROR " not in server.log


def open_and_join(server, start, phones):
    server.move_clock(start - timedelta(hours=1))
    visitor = server.client()

    def tonight():
        section, code = visitor.get("/s/FRIDAY/play/").path.split("/")[1:3]
        game = Game(visitor, code, phones)
        return section == "g" and game.state()["stage"] == "registration" and game

    game = wait_until(tonight, "the opening")
    for name in phones:
        game.play(name, "join", name=name)
    return game


def sit_out_an_outage(server, game):
    server.kill()
    server.move_clock(timedelta(minutes=30))
    server.start()
    wait_until(lambda: "The site was down." in game.feed().text, "the notice")
    assert game.state()["game"]["calls"] == []


def play_and_close(server, game):
    """Moves the clock on, a countdown at a time. Returns the record of the night's last game."""
    while (state := game.state())["stage"] != "closed":
        if moment := game.feed().text.partition('data-countdown="')[2].partition('"')[0]:
            server.move_clock(datetime.fromisoformat(moment))
            wait_until(lambda moment=moment: moment not in game.feed().text, "the next step")
    if playoff := state["successor"]:
        return play_and_close(server, Game(game.host, playoff["code"]))
    return game.record()


@pytest.mark.django_db
def test_a_night_that_nobody_came_to_does_not_hold_up_the_next(host, client, still_clock):
    schedule = FRIDAYS | {"opening_minutes": 60}
    series = new_series(host, schedule=schedule, options={"lives": 1, "by_itself": True})
    for week in range(2):
        start = datetime(2027, 3, 6, 1, tzinfo=UTC) + timedelta(weeks=week)
        still_clock.move_to(start - timedelta(hours=1))
        do_due_work()
        tonight = series.sessions().get(starts_at=start)
        assert client.get("/s/FRIDAY/play/").url == tonight.get_absolute_url()
        wait(still_clock, tonight, 3600)
        assert tonight.halt == "too_few"
