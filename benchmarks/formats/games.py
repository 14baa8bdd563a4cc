"""Seeded games, played with the product's own placement, draw and rules."""

from dataclasses import dataclass
from hashlib import sha256
from itertools import cycle, islice
from statistics import fmean, geometric_mean

import numpy as np

from calls.domain.simulated import Simulated
from calls.rules.calls import CELLS, draw_at_random
from calls.rules.results import FleetIndex, Results
from fleets.coordinates import Coordinate
from fleets.seeds import SEEDS

# Laying out fleets is the slow part, so large rosters are played several times, with other calls.
_FLEETS_LAID = 40_000


@dataclass(frozen=True)
class Ending:
    calls: int
    has_winner: bool
    finalists: int  # How many were active as the last call was made.


def draw_orders(games: int, seed: str) -> list[list[Coordinate]]:
    """For each game, all hundred cells in the order in which the server would draw them."""
    orders = []
    for game in range(games):
        key, called = _key(seed, "calls", game), list[Coordinate]()
        for _ in CELLS:
            called.append(draw_at_random(key, called))
        orders.append(called)
    return orders


def lay_rosters(fleets: int, games: int, seed: str) -> list[FleetIndex]:
    seeds = {each: each for each in SEEDS[:fleets]}
    count = min(games, _FLEETS_LAID // fleets)
    rosters = [FleetIndex(_key(seed, fleets, game), seeds) for game in range(count)]
    return list(islice(cycle(rosters), games))


def play(roster: FleetIndex, order: list[Coordinate], lives: int) -> Ending:
    fleets = len(roster.entry_ids)
    left = [fleets, *Results(roster, order, lives).left_after_each_call(())]
    calls = next(number for number, count in enumerate(left) if count < min(fleets, 2))
    return Ending(calls, has_winner=left[calls] == 1, finalists=left[calls - 1])


def simulate(rosters: list[FleetIndex], orders: list[list[Coordinate]], lives: int) -> Simulated:
    endings = [play(roster, order, lives) for roster, order in zip(rosters, orders, strict=True)]
    calls = [ending.calls for ending in endings]
    # The logical caller keeps for last the cell that the fewest fleets lie on.
    counts = (np.bincount(roster.cells.ravel()) for roster in rosters)
    on_rarest_cell = [int(count[count > 0].min()) for count in counts]
    return Simulated(
        winner_chance=fmean(ending.has_winner for ending in endings),
        calls=fmean(calls),
        calls_95th=float(np.percentile(calls, 95, method="inverted_cdf")),
        playoff_fleets=_typical([end.finalists for end in endings if not end.has_winner]),
        playoff_fleets_with_caller=_typical(on_rarest_cell),
    )


def _typical(playoff_sizes: list[int]) -> float:
    """The geometric mean, since a game's length grows with the logarithm of its roster."""
    return geometric_mean([size for size in playoff_sizes if size >= 2] or [2])


def _key(*parts: object) -> bytes:
    return sha256(":".join(map(str, parts)).encode()).digest()
