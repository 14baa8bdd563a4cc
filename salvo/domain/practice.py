"""How the computer's players shoot in a practice or a try-out."""

import random
from datetime import datetime, timedelta
from itertools import product

from django.utils import timezone

from fleets.coordinates import Coordinate
from salvo.domain.position import Position
from salvo.models import Orders, Round, write_cells
from salvo.rules.game import Game

_ROUND_TO_WATCH = timedelta(seconds=3)
_BESIDE = ((-1, 0), (1, 0), (0, -1), (0, 1))


def choose_shots(game: Game, player: int, allowed: int) -> list[Coordinate]:
    """Fresh cells, beside earlier hits first. It knows only the results and its own ships."""
    own = game.cells_of(player)
    avoided = game.fired | own
    cells = [Coordinate(*place) for place in product(range(game.ocean.size), repeat=2)]
    leads = {
        Coordinate(hit.row + down, hit.column + across)
        for hit in game.damage - own
        for down, across in _BESIDE
    }
    random.shuffle(cells)
    cells.sort(key=lambda cell: (cell in avoided, cell not in leads))
    return cells[:allowed]


def deadline_for_watching(position: Position) -> datetime | None:
    """Once a try-out's visitor is out, the computers play on at a pace that can be watched."""
    if position.session.is_tryout and all(
        position.entry(player).computer for player in position.game.active
    ):
        return timezone.now() + _ROUND_TO_WATCH
    return None


def send_computers_orders(position: Position, opened: Round) -> None:
    substituted = position.session.orders.filter(source=Orders.Source.SUBSTITUTION)
    computers = [entry for entry in position.entries if entry.computer]
    # In a practice the first sends no orders, so that the moderator can rehearse pasting some in.
    for entry in computers if position.session.is_tryout else computers[1:]:
        player = position.numbers[entry.pk]
        if player in position.game.active and not substituted.filter(entry=entry).exists():
            position.session.orders.create(
                round=opened,
                attempt=1,
                entry=entry,
                shots=write_cells(choose_shots(position.game, player, opened.shots)),
                source=Orders.Source.COMPUTER,
            )
