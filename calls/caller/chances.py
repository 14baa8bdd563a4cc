"""Each fleet's chance of holding each cell, with all legal fleets equally likely (R5)."""

import numpy as np
from numpy.typing import NDArray

from calls.caller.counting import count
from calls.caller.evidence import Evidence, count_candidates
from calls.caller.placements import CELLS
from calls.caller.propagation import estimate

# The layouts that one recommendation may list, shared equally among its fleets.
COUNTING_BUDGET = 200_000
# Few enough fleets at a time to stay in cache, and enough that numpy seldom needs the GIL.
_BATCH = 512


def hit_chances(evidence: Evidence, counting_limit: NDArray[np.intp]) -> NDArray[np.float32]:
    """The chance that calling each [cell, fleet] is a hit; 0 for a cell already called.

    It is exact for a fleet whose ships' placements combine in no more ways than its limit.
    """
    chances = np.empty((CELLS, len(evidence)), np.float32)
    for start in range(0, len(evidence), _BATCH):
        batch = np.arange(start, min(start + _BATCH, len(evidence)))
        chances[:, batch] = _occupancy(evidence.select(batch), counting_limit[batch]).sum(axis=0)
    return np.minimum(chances, 1) * evidence.uncalled


def _occupancy(evidence: Evidence, counting_limit: NDArray[np.intp]) -> NDArray[np.float32]:
    candidates, hits = evidence.candidates(), evidence.hits
    ways = np.prod([count_candidates(ship) for ship in candidates], axis=0, dtype=np.int64)
    occupancy = np.empty((len(candidates), *hits.shape), np.float32)
    for method, chosen in ((count, ways <= counting_limit), (estimate, ways > counting_limit)):
        if chosen.any():
            occupancy[..., chosen] = method(
                [ship.compress(chosen, axis=-1) for ship in candidates],
                hits.compress(chosen, axis=-1),
            )
    return occupancy
