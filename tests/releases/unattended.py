"""What archives hold since release 2.0.0: aims, a running autopilot and a subscription."""

from datetime import timedelta

from benchmarks.rig.client import Client
from benchmarks.rig.games import Game
from benchmarks.rig.push import PushService
from benchmarks.rig.server import Server

# The slowest pace, so that no call comes between the witness and the backup.
PACE = timedelta(minutes=10)
HELD_AIM = ("Cy", "J10")


def play(server: Server, host: Client) -> dict[str, Game]:
    return {
        "salvo with a subscriber": _with_a_subscriber(server, host),
        "fired on autopilot": _fired(server, host),
    }


def _with_a_subscriber(server: Server, host: Client) -> Game:
    game = Game.start(server, host, "salvo")
    with PushService() as service:
        service.subscribe(game.players["Ada"])
    return game


def _fired(server: Server, host: Client) -> Game:
    game = Game.start(server, host, "radio", lives=5, fire=1)
    game.act("autopilot", seconds=PACE.seconds)
    game.play("Ada", "aim", cell=min(set(game.fleet_of("Dee")) - {HELD_AIM[1]}), own_ship=1)
    game.act("call", draw=1)
    game.play(HELD_AIM[0], "aim", cell=HELD_AIM[1], own_ship=1)
    return game
