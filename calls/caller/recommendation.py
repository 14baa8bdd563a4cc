"""The caller's answer: one coordinate and the heat map behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calls.caller.chances import COUNTING_BUDGET, hit_chances
from calls.caller.reports import FleetReport, as_arrays, gather_evidence
from calls.caller.strategy import best_cells
from fleets.coordinates import Coordinate


@dataclass(frozen=True, slots=True)
class Recommendation:
    """A coordinate to call.

    `heat` is the expected number of fleets that each cell would hit, by cell index. With one fleet
    afloat it is a picture of that fleet, which no host may be shown (R15).
    """

    coordinate: Coordinate
    heat: tuple[float, ...]


def recommend(
    called: Sequence[Coordinate], reports: Sequence[FleetReport], *, tiebreak: bytes = b""
) -> Recommendation:
    """The best next call, given the official history and each fleet's results so far.

    The order of the reports does not matter, and eliminated fleets are ignored. `tiebreak`, the
    registration fingerprint, chooses among equally good cells. Raises ValueError if no cell or no
    fleet is left, or if the results contradict themselves. A contradiction that shows only when all
    five ships are laid together is found only once a fleet's layouts are few enough to count.
    """
    return recommend_from_arrays(called, *as_arrays(reports), tiebreak=tiebreak)


def recommend_from_arrays(
    called: Sequence[Coordinate],
    hits: NDArray[np.bool_],
    sunk: NDArray[np.integer[Any]],
    *,
    tiebreak: bytes = b"",
) -> Recommendation:
    """`recommend` for a large roster, without an object for each fleet.

    `hits[fleet, cell]` says whether that cell was called and hit. `sunk[fleet, ship]` is the cell
    index of the call that sank the ship, or -1; ships are in placement order.
    """
    evidence = gather_evidence(called, hits, sunk)
    fleets = len(evidence)
    chances = hit_chances(evidence, np.full(fleets, COUNTING_BUDGET // fleets))
    best = best_cells(chances, evidence)
    cell = break_tie(best, tiebreak, bytes(call.index() for call in called))
    coordinate = Coordinate.from_index(cell)
    heat = chances.sum(axis=1, dtype=np.float64).round(6)
    return Recommendation(coordinate, tuple(heat.tolist()))


def break_tie(best: NDArray[np.bool_], tiebreak: bytes, history: bytes) -> int:
    """The cell with the lowest SHA-256 of the tiebreak, the history's cell indexes and its own."""
    cells: list[int] = np.flatnonzero(best).tolist()
    return min(cells, key=lambda cell: sha256(tiebreak + history + bytes([cell])).digest())
