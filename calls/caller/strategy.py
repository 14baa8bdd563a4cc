"""Which cells are the best to call, given each fleet's chance of holding each cell.

A game has a winner only if the last ship cell to be called belongs to a single fleet (R11). So the
caller spends the cells that two or more fleets share, and keeps the others for the end. Against one
fleet there is no winner to find, and it aims only to finish soon.
"""

import numpy as np
from numpy.typing import NDArray

from calls.caller.evidence import NOT_YET, Evidence
from calls.caller.placements import CELLS, LENGTHS
from fleets.ships import BOARD_SIZE

# Scores are rounded so that cells which differ only by floating-point noise tie.
_DECIMALS = 4

_DESTROYER = LENGTHS.index(2)
# The destroyer covers one cell of each colour of a chessboard, so a search that keeps to one colour
# corners it sooner than always taking the likeliest cell. The bonus was tuned by simulation.
_CHESSBOARD = np.array([1.0 if sum(divmod(cell, BOARD_SIZE)) % 2 else 1.3 for cell in range(CELLS)])


def best_cells(chances: NDArray[np.float32], evidence: Evidence) -> NDArray[np.bool_]:
    """The uncalled cells that tie for best, from the [cell, fleet] chances of one game's fleets."""
    best = evidence.uncalled[:, 0]
    for score in _scores(chances.astype(np.float64), evidence):
        rounded = np.where(best, score.round(_DECIMALS), -np.inf)
        best = rounded == rounded.max()
    return best


def _scores(chances: NDArray[np.float64], evidence: Evidence) -> list[NDArray[np.float64]]:
    """Scores for each cell. A later one only settles the ties of an earlier one."""
    if len(evidence) > 1:
        # In a crowd every cell is sure to be shared. Leaving the emptiest for last then makes for
        # the smallest playoff.
        return [_chance_of_sharing(chances), chances.mean(axis=1)]
    if evidence.sunk_on[_DESTROYER, 0] == NOT_YET:
        return [chances[:, 0] * _CHESSBOARD]
    return [chances[:, 0]]


def _chance_of_sharing(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """The chance that each cell belongs to two or more of the fleets."""
    misses = np.maximum(1 - chances, 1e-9)
    none = misses.prod(axis=1)
    one = none * (chances / misses).sum(axis=1)
    return np.asarray(1 - none - one)
