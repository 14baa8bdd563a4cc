"""How the computer's players shoot in a practice session."""

import random
from itertools import product

from fleets.coordinates import Coordinate
from salvo.rules import Game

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
