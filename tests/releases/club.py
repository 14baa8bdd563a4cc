"""What archives hold since release 1.1.0: short games, a series, house rules and a destination."""

import json
from typing import Any

from benchmarks.rig.client import Client, Response
from benchmarks.rig.games import NAMES, Game
from benchmarks.rig.listener import Listener
from benchmarks.rig.server import Server, wait_until
from benchmarks.rig.sql import query

SERIES = "HARBOUR"
PAPER_PLAYER = "Grandad"
SCALE = {"scale": "25 18 15", "best_nights": "8"}


def play(server: Server, host: Client, bot: Listener) -> tuple[dict[str, Game], dict[str, Any]]:
    """Returns the games by label, and what the club's users knew of the rest."""
    games = _series(server, host)
    games["running short"] = _running_short(server, host, bot)
    games["salvo with house rules"] = _house_rules(server, host)
    wait_until(lambda: _heard(bot, "action").count("called") == 3, "the calls to be delivered")
    unsent = "SELECT id FROM outbox_delivery WHERE state = 'waiting'"
    wait_until(lambda: not query(server, unsent), "the deliveries to be noted")
    ((secret,),) = query(server, "SELECT signing_secret FROM outbox_destination")
    host.submit(f"/series/{SERIES}/scale/", SCALE)
    return games, {
        "first_season": host.get(f"/series/{SERIES}/seasons/1/standings.csv").text,
        "standings": host.get(f"/s/{SERIES}/standings.json").json(),
        "signing_secret": secret,
        "delivered": _heard(bot, "id"),
    }


def open_night(host: Client, players: dict[str, Client]) -> Game:
    """The series' next game, locked."""
    dashboard = _post(host, f"/series/{SERIES}/next/").headers["Location"]
    game = Game(host, dashboard.split("/")[2], players)
    for name in players:
        game.play(name, "join", name=name)
    game.act("lock")
    return game


def next_night(host: Client, players: dict[str, Client]) -> Game:
    game = open_night(host, players)
    game.play_out()
    game.act("close")
    return game


def end_season(host: Client, **fields: str) -> None:
    end = f"/series/{SERIES}/seasons/end/"
    _post(host, end, **host.get(end).form(end) | fields)


def _heard(bot: Listener, field: str) -> list[str]:
    return [json.loads(body)[field] for body in bot.bodies]


def _post(host: Client, path: str, **fields: object) -> Response:
    response = host.post(path, fields, follow=False)
    assert response.status == 302, f"{path}: {response.status}"
    return response


def _series(server: Server, host: Client) -> dict[str, Game]:
    """One night in a season that has ended, and two in the present one, with a merged name."""
    page, phones = f"/series/{SERIES}/", {name: server.client() for name in NAMES}
    _post(host, "/series/new/", title="Harbour nights", code=SERIES, mode="radio", lives=1)
    nights = {"first season's night": next_night(host, dict(phones))}
    end_season(host, name="Winter", prize="A mug")
    nights["second season's night"] = next_night(host, dict(phones))
    del phones["Ada"]
    nights["night under a new name"] = next_night(host, phones | {"Ada L": server.client()})
    _post(host, f"{page}names/", name="Ada L", into="Ada")
    _post(host, f"{page}points/", name="Cy", points=3, reason="Brought the cake")
    schedule = {"repeats": 2, "weekdays": 4, "start_time": "19:00", "time_zone": "America/Chicago"}
    _post(host, f"{page}schedule/", **schedule)
    return nights


def _running_short(server: Server, host: Client, bot: Listener) -> Game:
    game = Game.announce(server, host, "radio", lives=5, playoff_lives=1, language="de")
    game.act("add", name=PAPER_PLAYER, paper="on")
    game.act("destinations", kind="webhook", url=bot.url, topic_calls="on", topic_outcome="on")
    game.act("lock")
    assert game.attempt("cards").status == 200
    for _ in range(3):
        game.act("call", draw=1)
    game.act("undo")
    return game


def _house_rules(server: Server, host: Client) -> Game:
    game = Game.announce(server, host, "salvo")
    rules = {
        f"options-{rule}": "on" for rule in ("orders_ahead", "substitutes", "announced_sinkings")
    }
    game.act("settings", **host.get(f"/organize/{game.code}/settings/").form("settings/") | rules)
    game.act("lock")
    game.act("resolve")
    return game
