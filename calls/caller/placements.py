"""The ways to lay one ship, and moving values between those placements and the board.

A ship lies in one of 20 lines (ten rows, then ten columns), at some offset along it. So an array
with a value for each placement has the shape (offsets, lines, fleets). A *joint* is a pair of
neighbouring cells: a line has nine, and a ship covers one fewer joints than cells.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fleets.ships import BOARD_SIZE, SHIP_LENGTHS

CELLS = BOARD_SIZE * BOARD_SIZE
LENGTHS = tuple(SHIP_LENGTHS.values())

_GRID = np.arange(CELLS).reshape(BOARD_SIZE, BOARD_SIZE)
_LINES = np.hstack([_GRID.T, _GRID])  # The cell at each [offset, line].

_Value = TypeVar("_Value", bound=np.generic)


def over_placements(combine: np.ufunc, by_cell: NDArray[_Value], length: int) -> NDArray[_Value]:
    """For each placement of a ship, the values of its cells combined."""
    return along_lines(combine, by_cell[_LINES], length)


def along_lines(combine: np.ufunc, lines: NDArray[_Value], run: int) -> NDArray[_Value]:
    """For each run of this many neighbours in a line, their values combined."""
    offsets = len(lines) + 1 - run
    combined = lines[:offsets].copy()
    for step in range(1, run):
        combine(combined, lines[step : step + offsets], out=combined)
    return combined


def over_cells(by_placement: NDArray[_Value]) -> NDArray[_Value]:
    """For each cell, the sum of the values of the placements that cover it."""
    lines = _spread(by_placement, BOARD_SIZE)
    board: NDArray[_Value] = np.add(lines[:, :BOARD_SIZE].swapaxes(0, 1), lines[:, BOARD_SIZE:])
    return board.reshape(CELLS, -1)


def over_joints(by_placement: NDArray[_Value]) -> NDArray[_Value]:
    """For each joint in each line, the sum of the values of the placements that cover it."""
    return _spread(by_placement, BOARD_SIZE - 1)


def _spread(by_placement: NDArray[_Value], line_length: int) -> NDArray[_Value]:
    offsets, *rest = by_placement.shape
    lines = np.zeros((line_length, *rest), by_placement.dtype)
    for step in range(line_length + 1 - offsets):
        covered = lines[step : step + offsets]
        np.add(covered, by_placement, out=covered)
    return lines
