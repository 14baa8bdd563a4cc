"""Which cells are the best to call, given each fleet's chance of holding each cell.

A game has a winner only if the last ship cell to be called belongs to a single fleet (R11). So the
caller spends the cells that two or more fleets share, and keeps the others for the end.
"""

import numpy as np
from numpy.typing import NDArray

# Scores are rounded so that cells which differ only by floating-point noise tie.
_DECIMALS = 4


def best_cells(chances: NDArray[np.float32], uncalled: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The cells that tie for best, from the [cell, fleet] chances of the fleets afloat."""
    best = uncalled
    for score in (_chance_of_sharing(chances), chances.mean(axis=1, dtype=np.float64)):
        rounded = np.where(best, score.round(_DECIMALS), -np.inf)
        best = rounded == rounded.max()
    return best


def _chance_of_sharing(chances: NDArray[np.float32]) -> NDArray[np.float64]:
    """The chance that each cell belongs to two or more of the fleets."""
    misses = np.maximum(1 - chances.astype(np.float64), 1e-9)
    none = misses.prod(axis=1)
    one = none * (chances / misses).sum(axis=1)
    return np.asarray(1 - none - one)
