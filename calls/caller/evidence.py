"""What the calls so far have shown of each fleet, and where that lets its ships lie."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from calls.caller.placements import LENGTHS, over_cells, over_placements

# Both are above every call number, so the highest mark under a placement says when a ship lying
# there sank, or that it is afloat, or that no ship can lie there.
NOT_YET = 254
MISS = 255

Candidates = list[NDArray[np.bool_]]


class ImpossibleResults(ValueError):
    """No legal fleet could have given these results."""

    def __init__(self) -> None:
        super().__init__("No legal fleet could have given the results in one of the reports.")


@dataclass(frozen=True)
class Evidence:
    """Results for some fleets, which need not have heard the same calls."""

    marks: NDArray[np.uint8]  # [cell, fleet]: the number of the call that hit, MISS or NOT_YET
    sunk_on: NDArray[np.uint8]  # [ship, fleet]: the number of the call that sank it, or NOT_YET

    def __len__(self) -> int:
        return int(self.marks.shape[1])

    def select(self, fleets: NDArray[np.intp]) -> Self:
        return type(self)(self.marks.take(fleets, axis=1), self.sunk_on.take(fleets, axis=1))

    @property
    def hits(self) -> NDArray[np.bool_]:
        return self.marks < NOT_YET

    @property
    def uncalled(self) -> NDArray[np.bool_]:
        return np.equal(self.marks, NOT_YET)

    @property
    def afloat(self) -> NDArray[np.bool_]:
        return np.asarray((self.sunk_on == NOT_YET).any(axis=0))

    def candidates(self) -> Candidates:
        """For each ship, the placements that agree with the results."""
        alone = [
            over_placements(np.maximum, self.marks, length) == sunk_on
            for length, sunk_on in zip(LENGTHS, self.sunk_on, strict=True)
        ]
        candidates = _clear_of_other_ships(alone)
        _check_room(candidates, self.hits)
        return candidates


def count_candidates(ship: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """How many placements one ship has left in each fleet: 180 at most."""
    return np.asarray(ship.view(np.uint8).sum(axis=(0, 1), dtype=np.uint8))


def _check_room(candidates: Candidates, hits: NDArray[np.bool_]) -> None:
    """Every ship needs a placement, every hit a ship that can reach it, and a fleet 17 cells."""
    reach = np.array([over_cells(ship) for ship in candidates])
    room = reach.any(axis=0)
    if not reach.any(axis=1).all() or (hits & ~room).any() or room.sum(axis=0).min() < sum(LENGTHS):
        raise ImpossibleResults


def _clear_of_other_ships(candidates: Candidates) -> Candidates:
    """Drop the placements that cross a cell which another ship is certain to hold."""
    certain = [over_cells(ship.view(np.uint8)) == count_candidates(ship) for ship in candidates]
    taken = np.any(certain, axis=0)
    return [
        ship & ~over_placements(np.logical_or, taken & ~own, length)
        for ship, own, length in zip(candidates, certain, LENGTHS, strict=True)
    ]
