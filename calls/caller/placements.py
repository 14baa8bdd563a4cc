"""The ways to lay one ship, and moving values between those placements and the board's cells.

A ship lies in one of 20 lines (ten rows, then ten columns), at some offset along it. So an array
with a value for each placement has the shape (offsets, lines, fleets).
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
    lines = by_cell[_LINES]
    offsets = BOARD_SIZE + 1 - length
    combined: NDArray[_Value] = combine(lines[:offsets], lines[1 : 1 + offsets])
    for step in range(2, length):
        combine(combined, lines[step : step + offsets], out=combined)
    return combined


def over_cells(by_placement: NDArray[_Value]) -> NDArray[_Value]:
    """For each cell, the sum of the values of the placements that cover it."""
    offsets, *rest = by_placement.shape
    lines = np.zeros((BOARD_SIZE, *rest), by_placement.dtype)
    for step in range(BOARD_SIZE + 1 - offsets):
        lines[step : step + offsets] += by_placement
    board: NDArray[_Value] = np.add(lines[:, :BOARD_SIZE].swapaxes(0, 1), lines[:, BOARD_SIZE:])
    return board.reshape(CELLS, -1)
