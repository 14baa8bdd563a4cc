"""Each fleet's chance of holding each cell, with all legal fleets equally likely (R5)."""

import numpy as np
from numpy.typing import NDArray

from calls.caller.evidence import Candidates, Evidence, ImpossibleResults, count_candidates
from calls.caller.placements import CELLS, LENGTHS, over_cells, over_placements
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


def _count(candidates: Candidates, hits: NDArray[np.bool_]) -> NDArray[np.float32]:
    """The exact chance that each [ship, cell, fleet] is occupied, from listing every layout."""
    fleets = hits.shape[1]
    owner, placements = _layouts(candidates, hits)
    totals = np.bincount(owner, minlength=fleets)
    if not totals.all():
        raise ImpossibleResults
    uses = [
        np.bincount(placement * fleets + owner, minlength=ship.size).reshape(ship.shape)
        for ship, placement in zip(candidates, placements, strict=True)
    ]
    return np.array([over_cells(ship) / totals for ship in uses], np.float32)


def _occupancy(evidence: Evidence, counting_limit: NDArray[np.intp]) -> NDArray[np.float32]:
    candidates, hits = evidence.candidates(), evidence.hits
    ways = np.prod([count_candidates(ship) for ship in candidates], axis=0, dtype=np.int64)
    occupancy = np.empty((len(candidates), *hits.shape), np.float32)
    for method, chosen in ((_count, ways <= counting_limit), (estimate, ways > counting_limit)):
        if chosen.any():
            occupancy[..., chosen] = method(
                [ship.compress(chosen, axis=-1) for ship in candidates],
                hits.compress(chosen, axis=-1),
            )
    return occupancy


def _layouts(
    candidates: Candidates, hits: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], list[NDArray[np.intp]]]:
    """Every layout: the fleet that it is for, and each ship's placement in it."""
    owner = np.arange(hits.shape[1])
    taken = np.zeros((2, len(owner)), np.uint64)
    unexplained = hits.sum(axis=0)
    placements: list[NDArray[np.intp]] = []
    for ship, length in enumerate(LENGTHS):
        parent, placement = _pair_up(owner, candidates[ship])
        explains = over_placements(np.add, hits.view(np.uint8), length).reshape(-1, hits.shape[1])
        left = unexplained[parent] - explains[placement, owner[parent]]
        clash = taken.take(parent, axis=1) & _MASKS[ship].take(placement, axis=1)
        keep = ((clash[0] | clash[1]) == 0) & (left <= sum(LENGTHS[ship + 1 :]))
        parent, placement, unexplained = parent[keep], placement[keep], left[keep]
        owner = owner[parent]
        taken = taken.take(parent, axis=1) | _MASKS[ship].take(placement, axis=1)
        placements = [*(earlier[parent] for earlier in placements), placement]
    return owner, placements


def _pair_up(
    owner: NDArray[np.intp], ship: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pair each partial layout with each placement that its fleet has for the next ship."""
    _, options = np.nonzero(ship.reshape(-1, ship.shape[-1]).T)
    sizes = count_candidates(ship).astype(np.intp)
    parent = np.repeat(np.arange(len(owner)), sizes[owner])
    shift = sizes.cumsum()[owner] - sizes[owner].cumsum()
    return parent, options[np.arange(len(parent)) + shift[parent]]


def _masks(length: int) -> NDArray[np.uint64]:
    """Each placement's cells as a set of bits, in two words: [word, placement]."""
    word, bit = np.divmod(np.arange(CELLS), 64)
    cells = np.zeros((CELLS, 2), np.uint64)
    cells[np.arange(CELLS), word] = np.uint64(1) << bit.astype(np.uint64)
    return over_placements(np.bitwise_or, cells, length).reshape(-1, 2).T.copy()


_MASKS = [_masks(length) for length in LENGTHS]
