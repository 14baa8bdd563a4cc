"""The results that the caller is given (R7), checked and turned into evidence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calls.caller.evidence import MISS, NOT_YET, Evidence
from calls.caller.placements import CELLS, LENGTHS
from fleets.coordinates import Coordinate
from fleets.ships import BOARD_SIZE, SHIP_LENGTHS

AFLOAT = -1

_SHIP_INDEXES = {name: index for index, name in enumerate(SHIP_LENGTHS)}


@dataclass(frozen=True, slots=True)
class FleetReport:
    """One fleet's results: the calls that hit it, and the call that sank each sunk ship."""

    hits: frozenset[Coordinate]
    sunk: Mapping[str, Coordinate]


def as_arrays(reports: Sequence[FleetReport]) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """The reports as `hits[fleet, cell]` and `sunk[fleet, ship]`."""
    hits = np.zeros((len(reports), CELLS), np.bool_)
    sunk = np.full((len(reports), len(LENGTHS)), AFLOAT, np.intp)
    for fleet, report in enumerate(reports):
        hits[fleet, _indexes(report.hits)] = True
        for name, cell in zip(report.sunk, _indexes(report.sunk.values()), strict=True):
            if name not in _SHIP_INDEXES:
                raise ValueError(
                    f"No ship is called {name!r}: a fleet has {', '.join(SHIP_LENGTHS)}."
                )
            sunk[fleet, _SHIP_INDEXES[name]] = cell
    return hits, sunk


def gather_evidence(
    called: Sequence[Coordinate], hits: NDArray[np.bool_], sunk: NDArray[np.integer[Any]]
) -> Evidence:
    """The evidence on the fleets afloat, in an order that depends only on their results."""
    numbers = _call_numbers(called)
    _check_shapes(hits, sunk)
    _check_results(numbers, hits, sunk)
    marks = np.where(hits | (numbers == NOT_YET), numbers, MISS)
    sunk_on = np.where(sunk == AFLOAT, NOT_YET, numbers[sunk])
    rows = np.hstack([marks, sunk_on])[(sunk == AFLOAT).any(axis=1)]
    if not len(rows):
        raise ValueError("No fleet is afloat, so there is nothing to recommend.")
    # Floating-point sums depend on their order, so the fleets' order must be ours.
    as_bytes = np.ascontiguousarray(rows).view(f"S{rows.shape[1]}").ravel()
    columns = rows[as_bytes.argsort()].T.copy()
    return Evidence(columns[:CELLS], columns[CELLS:])


def _indexes(coordinates: Iterable[Coordinate]) -> list[int]:
    indexes = []
    for coordinate in coordinates:
        if not (0 <= coordinate.row < BOARD_SIZE and 0 <= coordinate.column < BOARD_SIZE):
            raise ValueError(f"{coordinate!r} is not on the board, which runs from A1 to J10.")
        indexes.append(coordinate.index())
    return indexes


def _call_numbers(called: Sequence[Coordinate]) -> NDArray[np.uint8]:
    numbers = np.full(CELLS, NOT_YET, np.uint8)
    for number, cell in enumerate(_indexes(called), start=1):
        if numbers[cell] != NOT_YET:
            raise ValueError(
                f"{called[number - 1]} is both call {numbers[cell]} and call {number}."
            )
        numbers[cell] = number
    if len(called) == CELLS:
        raise ValueError("Every cell has been called, so there is nothing to recommend.")
    return numbers


def _check_shapes(hits: NDArray[np.bool_], sunk: NDArray[np.integer[Any]]) -> None:
    if hits.dtype != np.bool_ or hits.shape[1:] != (CELLS,):
        raise ValueError(f"hits must hold a row of {CELLS} booleans for each fleet.")
    if sunk.dtype.kind != "i" or sunk.shape != (len(hits), len(LENGTHS)):
        raise ValueError(f"sunk must hold a row of {len(LENGTHS)} signed integers for each fleet.")
    if ((sunk < AFLOAT) | (sunk >= CELLS)).any():
        raise ValueError(f"sunk must hold cell indexes from 0 to {CELLS - 1}, or {AFLOAT}.")


def _check_results(
    numbers: NDArray[np.uint8], hits: NDArray[np.bool_], sunk: NDArray[np.integer[Any]]
) -> None:
    for cell in np.flatnonzero(hits.any(axis=0) & (numbers == NOT_YET)):
        raise ValueError(
            f"A report has a hit at {Coordinate.from_index(int(cell))}, which was not called."
        )
    is_sunk = sunk != AFLOAT
    if (is_sunk & ~np.take_along_axis(hits, sunk, axis=1)).any():
        raise ValueError("A report has a ship sunk by a call that did not hit that fleet.")
    in_order = np.sort(sunk, axis=1)
    if ((in_order[:, 1:] == in_order[:, :-1]) & (in_order[:, 1:] != AFLOAT)).any():
        raise ValueError("A report has two ships sunk by the same call.")
    fewest = (is_sunk * LENGTHS).sum(axis=1)
    most = sum(LENGTHS) - (~is_sunk).sum(axis=1)
    hit_count = hits.sum(axis=1)
    if ((hit_count < fewest) | (hit_count > most)).any():
        raise ValueError("A report has too many or too few hits for the ships that it has sunk.")
