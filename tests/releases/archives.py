"""Making a release's archive, by playing a few games on a real server, and opening one.

An archive holds the site's backup, and what its users had seen and been given by then.
"""

import json
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import ZIP_LZMA, ZipFile

from benchmarks.rig.client import Client
from benchmarks.rig.games import CELLS, NAMES, Game
from benchmarks.rig.listener import Listener
from benchmarks.rig.server import ADMIN_PASSWORD, ADMIN_USER, ROOT, Server
from benchmarks.rig.sql import query
from tests.releases import club, unattended

FOLDER = ROOT / "tests" / "data" / "releases"

_BACKUP, _WITNESS = "site.backup", "witness.json"
_COHOST = ("Søren", "kettle mast violin")
_COMMUNITY = {"name": "Harbour Net", "independence": "Run by its members alone."}
_COMMUNITY_RULES = "Leave a gap between overs."
_PRIVATE_REASON = "Sent a friend to look over a shoulder"


def unpack(archive: Path, folder: Path) -> tuple[str, Any]:
    """The path of the archive's backup, and what its users knew."""
    with ZipFile(archive) as files:
        return files.extract(_BACKUP, folder), json.loads(files.read(_WITNESS))


def last_moment(witness: Any) -> datetime:
    """The time of the latest event that the users had seen."""
    logs = [game["record"]["log"] for game in witness["games"].values()]
    return max(datetime.fromisoformat(event["at"]) for log in logs for event in log)


def make(archive: Path) -> Path:
    local = {"BATTLESHIP_PRIVATE_DESTINATIONS": "1"}
    with (
        tempfile.TemporaryDirectory() as folder,
        Listener() as bot,
        Server(folder, env=local) as server,
    ):
        host = server.admin()
        games = _play(server, host)
        later_games, known = club.play(server, host, bot)
        games |= later_games | unattended.play(server, host)
        witness = _witness(server, games) | {"club": known}
        done = server.run("backup", _BACKUP)
        assert done.returncode == 0, done.stderr
        with ZipFile(archive, "x", ZIP_LZMA) as files:
            files.write(server.folder / _BACKUP, _BACKUP)
            files.writestr(_WITNESS, json.dumps(witness, indent=1))
    return archive


def _play(server: Server, host: Client) -> dict[str, Game]:
    host.post("/admin/sessions_app/community/add/", _COMMUNITY)
    host.post("/admin/sessions_app/communityrules/add/", {"text": _COMMUNITY_RULES})
    restarted, successor = _restarted_radio(server, host)
    games = {
        "closed radio": _closed_radio(server, host),
        "restarted radio": restarted,
        "running radio": successor,
        "radio lobby": _radio_lobby(server, host),
        "closed salvo": _closed_salvo(server, host),
        "drawn salvo": _drawn_salvo(server, host),
        "running salvo": _running_salvo(server, host),
        "undone salvo": _undone_salvo(server, host),
    }
    _add_cohost(server, successor)
    return games


def _closed_radio(server: Server, host: Client) -> Game:
    game = Game.announce(server, host, "radio", names=(*NAMES, "Leaver"))
    game.play("Leaver", "withdraw")
    del game.players["Leaver"]
    game.act("notice", text="We start on the hour ⚓")
    game.act("lock")
    game.act("verify", name="Bjørn")  # Still afloat.
    last = _sink(game, "Bjørn")
    game.play("Bjørn", "claim")
    game.act("verify", name="Bjørn")
    game.act("undo")
    game.act("call", coordinate=last)
    game.act("verify", name="Bjørn")
    _change_status(server, game, "Cy", "disqualify")
    _change_status(server, game, "Cy", "reinstate")
    _change_status(server, game, "Dee", "disqualify")
    game.play_out()
    game.act("undo")
    winner = game.play_out()["winner"]
    game.act("close")
    game.play(winner, "publish")
    return game


def _restarted_radio(server: Server, host: Client) -> tuple[Game, Game]:
    first = Game.start(server, host, "radio")
    first.act("call", coordinate="E4")
    first.act("pause", reason="The repeater is down")
    first.act("restart", reason="The repeater stayed down")
    game = Game(host, first.record()["successor"], first.players)
    game.act("lock")
    game.act("call", coordinate="J10")
    game.act("undo")
    _sink(game, "Eve")
    game.play("Eve", "claim")
    _change_status(server, game, "Dee", "disqualify")
    return first, game


def _radio_lobby(server: Server, host: Client) -> Game:
    game = Game.announce(server, host, "radio", names=NAMES[:2])
    game.act("add", name="K1ABC")
    return game


def _closed_salvo(server: Server, host: Client) -> Game:
    game = Game.start(server, host, "salvo")
    game.play("Ada", "orders", shots="A1 A2 A3")
    game.play("Ada", "orders", shots="B1 B2")
    game.enter_orders("Cy: C1 C2 C3")
    game.act("resolve")
    game.act("undo", reason="Cy's message was misread")
    game.enter_orders("Cy: D1 D2 D3")
    game.act("resolve")
    _change_status(server, game, "Eve", "resign")
    game.play_out()
    game.act("close")
    return game


def _drawn_salvo(server: Server, host: Client) -> Game:
    game = Game.start(server, host, "salvo")
    ships = {cell for fleet in game.fleets().values() for cell in fleet}
    water = next(cell for cell in CELLS if cell not in ships)
    for _ in range(5):
        for name in game.players:
            game.play(name, "orders", shots=water)
        game.act("resolve")
    game.act("declare-draw")
    return game


def _running_salvo(server: Server, host: Client) -> Game:
    game = Game.start(server, host, "salvo")
    game.act("resolve")
    _change_status(server, game, "Dee", "disqualify")
    game.play("Ada", "orders", shots="O13 O14 O15")
    return game


def _undone_salvo(server: Server, host: Client) -> Game:
    game = Game.start(server, host, "salvo")
    game.play("Ada", "orders", shots="A1 B2 C3")
    game.act("resolve")
    game.act("undo", reason="Published too early")
    return game


def _sink(game: Game, player: str) -> str:
    """Returns the call that did it."""
    called = game.record()["calls"]
    cells = [cell for cell in game.fleet_of(player) if cell not in called]
    for cell in cells:
        game.act("call", coordinate=cell)
    return cells[-1]


def _change_status(server: Server, game: Game, player: str, action: str) -> None:
    game.act(f"players/{_entries(server, game)[player][0]}/{action}", reason=_PRIVATE_REASON)


def _add_cohost(server: Server, game: Game) -> None:
    username, password = _COHOST
    game.host.post("/accounts/invitations/")
    ((token,),) = query(server, "SELECT token FROM accounts_invitation WHERE NOT is_setup")
    fields = {"username": username, "password1": password, "password2": password}
    server.client().post(f"/accounts/invitation/{token}/", fields)
    ((slug,),) = query(server, "SELECT slug FROM accounts_user WHERE NOT is_superuser")
    game.act("cohosts", host=slug)


def _entries(server: Server, game: Game) -> dict[str, list[Any]]:
    """Each name's entry and rejoin code."""
    rows = query(
        server,
        "SELECT name, entry.id, rejoin_code FROM sessions_app_entry AS entry "
        "JOIN sessions_app_seat AS seat ON seat.id = seat_id "
        f"JOIN sessions_app_session AS game ON game.id = session_id WHERE code = '{game.code}'",
    )
    return {name: rest for name, *rest in rows}


def _witness(server: Server, games: dict[str, Game]) -> dict[str, Any]:
    ((token,),) = query(
        server,
        "SELECT token FROM sessions_app_seatlink JOIN sessions_app_entry USING (seat_id) "
        "WHERE name = 'K1ABC'",
    )
    return {
        "admin": [ADMIN_USER, ADMIN_PASSWORD],
        "cohost": _COHOST,
        "rules_page": [*_COMMUNITY.values(), _COMMUNITY_RULES],
        "private_reason": _PRIVATE_REASON,
        "unused_link": f"/g/{games['radio lobby'].code}/seat/{token}/",
        "games": {
            label: {
                "record": game.record(),
                "fleets": game.fleets(),
                "cookies": {name: phone.cookies for name, phone in game.players.items()},
                "rejoin_codes": {name: code for name, (_, code) in _entries(server, game).items()},
            }
            for label, game in games.items()
        },
    }
