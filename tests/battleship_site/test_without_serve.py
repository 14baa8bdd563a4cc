"""As on shared hosting: short-lived WSGI processes, cron's `tick`, and pages that ask."""

import re
import sys
from datetime import datetime, timedelta

import pytest

from benchmarks.rig.games import Game
from tests.outbox.stand_ins.discord import Discord
from tests.outbox.stand_ins.push import PushService
from tests.outbox.support import assert_in_order
from tests.series.test_running_by_itself import FIRST_START, SCHEDULE
from tests.support import migrated

GUNICORN = "-m gunicorn --preload --max-requests 15 --no-control-socket battleship_site.wsgi"


def countdown(game):
    step, moment = re.search(r'data-step="(\w+)".*?-countdown="(.*?)"', game.feed().text).groups()
    return step, datetime.fromisoformat(moment)


@pytest.mark.slow
def test_a_series_night_opens_plays_closes_and_is_told_of_and_backed_up(make_server):
    site = make_server(env={"BATTLESHIP_PRIVATE_DESTINATIONS": "1"})
    migrated.copy_to(site.data_dir / "battleship.sqlite3")
    site.move_clock(FIRST_START - timedelta(days=1))
    assert site.run("prepare").returncode == 0
    site.launch([sys.executable, *GUNICORN.split(), "--bind", f"127.0.0.1:{site.port}"])

    def tick(moment):
        site.move_clock(moment)
        done = site.run("tick")
        assert (done.returncode, done.stderr) == (0, "")

    host, phones = site.admin(), {name: site.client() for name in ("Ada", "Ben", "Cy")}
    settings = {"mode": "radio", "lives": 1, "by_itself": "on", "seconds": 30}
    host.post("/series/new/", {"title": "Friday net", "code": "FRIDAY", **settings})
    site.python(SCHEDULE)
    with Discord(now=site.now) as discord, PushService(site.now) as push:
        host.post("/series/FRIDAY/destinations/", discord.fields)
        tick(FIRST_START - timedelta(hours=1))
        ada = phones["Ada"]
        game = Game(ada, ada.get("/s/FRIDAY/play/").path.split("/")[2], phones)
        for name in phones:
            game.play(name, "join", name=name)
        key = ada.get("/notifications/key/").json()["key"]
        ada.post("/notifications/on/", push.subscribe("Ada", key))
        tick(FIRST_START - timedelta(minutes=9))
        assert ["starts within ten minutes" in each["body"] for each in push.shown] == [True]

        # From the start to the outcome there is no tick. A page asks as each countdown ends.
        while (due := countdown(game))[0] != "close":
            site.move_clock(due[1])
            assert ada.request("POST", f"/g/{game.code}/due/").status == 204
            if playoff := game.state()["successor"]:
                game = Game(ada, playoff["code"])
            assert countdown(game) != due
        tick(due[1])
    record = game.record()
    assert record["stage"] == "closed"
    assert not any(line["by"] for line in record["log"])
    assert_in_order(discord.texts, "Registration is open", " wins", record["closing_fingerprint"])
    table = ada.get("/s/FRIDAY/standings.json").json()["standings"]
    assert (table[0]["name"], len(table)) == (record["outcome"]["winner"], 3)
    assert (site.data_dir / "backups" / f"nightly-{FIRST_START:%Y-%m-%d}.backup").exists()
    assert " ERROR " not in site.log
