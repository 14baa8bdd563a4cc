"""Estimates by belief propagation, for fleets with too many possible layouts to count.

Each ship is treated as if it lay independently of the rest, with every placement weighted by the
product of its cells' *pull* on that ship. A cell repels a ship as far as other ships claim it, and
a hit attracts a ship as far as no other explains it. The ships take turns to revise their claims.
"""

import numpy as np
from numpy.typing import NDArray

from calls.caller.evidence import Candidates
from calls.caller.placements import LENGTHS, over_cells, over_placements

_ROUNDS = 6
# Keeps a certainty from dividing by zero, and a product of five pulls within float32.
_TINY = 1e-6


def estimate(candidates: Candidates, hits: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Roughly, the chance that each [ship, cell, fleet] is occupied."""
    may_be_empty = np.where(hits, np.float32(_TINY), np.float32(1))
    allowed = [ship.astype(np.float32) for ship in candidates]
    chances = np.array([_cover(ship) for ship in allowed])
    claims = _odds(chances)
    for _ in range(_ROUNDS):
        for ship, length in enumerate(LENGTHS):
            rivals = sum(
                (claim for other, claim in enumerate(claims) if other != ship), may_be_empty
            )
            pull = 1 / np.minimum(rivals, 1 / _TINY)
            chances[ship] = _cover(allowed[ship] * over_placements(np.multiply, pull, length))
            # A claim leaves out the cell's own pull, or the cell would hear its own echo.
            claims[ship] = _odds(chances[ship]) / pull
    return chances


def _cover(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """The share of a ship's weighted placements that covers each cell."""
    return np.asarray(over_cells(weights) / weights.sum(axis=(0, 1)))


def _odds(chances: NDArray[np.float32]) -> NDArray[np.float32]:
    return chances / np.maximum(1 - chances, _TINY)
