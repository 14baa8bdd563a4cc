"""Seeded games on real fleets, many played in step so that they share the estimator's batches."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from calls.caller.chances import COUNTING_BUDGET, hit_chances
from calls.caller.evidence import MISS, NOT_YET, Evidence
from calls.caller.placements import CELLS, LENGTHS
from calls.caller.recommendation import break_tie
from calls.caller.strategy import best_cells
from fleets.placement import cell_indexes, fleet_key
from fleets.seeds import SEEDS

_FIRST_CELLS = [0, *accumulate(LENGTHS[:-1])]


@dataclass(frozen=True)
class Deal:
    """Some games with the same number of fleets."""

    keys: list[bytes]
    cells: NDArray[np.uint8]  # [game, fleet]: its 17 cell indexes, ship after ship

    def winnable(self) -> NDArray[np.bool_]:
        """Whether some cell belongs to exactly one fleet, without which no caller gets a winner."""
        return np.array([(np.bincount(game.ravel()) == 1).any() for game in self.cells])


@dataclass(frozen=True)
class Results:
    """How each game of a deal ended."""

    calls: NDArray[np.intp]
    finalists: NDArray[np.intp]  # The fleets that the final call sank, or 1 for a winner.


# A way of calling gives the number of the call at each [game, cell], or NOT_YET.
Calling = Callable[[Deal], NDArray[np.uint8]]


def deal(fleets: int, games: int, seed: str) -> Deal:
    keys = [sha256(f"{seed}:{fleets}:{game}".encode()).digest() for game in range(games)]
    cells = b"".join(cell_indexes(fleet_key(key, each)) for key in keys for each in SEEDS[:fleets])
    return Deal(keys, np.frombuffer(cells, np.uint8).reshape(games, fleets, -1))


def play(dealt: Deal, calling: Calling) -> Results:
    """Play each game to its outcome (R11)."""
    eliminated_on = np.sort(_sunk_on(dealt.cells, calling(dealt)).max(axis=2), axis=1)
    # The game stops when the last fleet but one goes, or in a solo game the only one.
    calls = eliminated_on[:, -2:].min(axis=1)
    finalists = (eliminated_on == eliminated_on[:, -1:]).sum(axis=1)
    return Results(calls.astype(np.intp), finalists)


def at_random(dealt: Deal) -> NDArray[np.uint8]:
    orders = [np.random.default_rng(list(key)).permutation(CELLS) + 1 for key in dealt.keys]
    return np.array(orders, np.uint8)


def with_caller(dealt: Deal) -> NDArray[np.uint8]:
    """Make the calls that `recommend` would, with each game's key as its tiebreak."""
    games, fleets, _ = dealt.cells.shape
    numbers = np.full((games, CELLS), NOT_YET, np.uint8)
    histories = [b""] * games
    for number in range(1, CELLS + 1):
        afloat = (_sunk_on(dealt.cells, numbers) == NOT_YET).any(axis=2)
        afloat[afloat.sum(axis=1) < min(fleets, 2)] = False
        game_of, fleet_of = np.nonzero(afloat)
        playing, starts, sizes = np.unique(game_of, return_index=True, return_counts=True)
        if not len(playing):
            break
        evidence = observe(dealt.cells[game_of, fleet_of], numbers[game_of])
        chances = hit_chances(evidence, np.repeat(COUNTING_BUDGET // sizes, sizes))
        for game, start, size in zip(playing, starts, sizes, strict=True):
            its_fleets = np.arange(start, start + size)
            best = best_cells(chances[:, its_fleets], evidence.select(its_fleets))
            cell = break_tie(best, dealt.keys[game], histories[game])
            numbers[game, cell] = number
            histories[game] += bytes([cell])
    return numbers


def observe(cells: NDArray[np.uint8], numbers: NDArray[np.uint8]) -> Evidence:
    """All that the caller may know of some fleets, each with its own row of call numbers."""
    marks = np.where(numbers == NOT_YET, numbers, MISS)
    np.put_along_axis(marks, cells, np.take_along_axis(numbers, cells, axis=1), axis=1)
    return Evidence(marks.T.copy(), _sunk_on(cells[:, None], numbers)[:, 0].T.copy())


def _sunk_on(cells: NDArray[np.uint8], numbers: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The number of the call that sank each [game, fleet, ship], or NOT_YET."""
    called_on = np.take_along_axis(numbers[:, None], cells, axis=2)
    return np.maximum.reduceat(called_on, _FIRST_CELLS, axis=2)
