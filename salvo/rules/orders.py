"""What a player may order (S4)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum

from fleets.coordinates import Coordinate

# It is also the least that a record may show, so raising it would fail the records of past games.
STANDARD_SHOTS = 3
MAX_SHOTS = 20


class Fault(StrEnum):
    NO_SHOTS = "no shots"
    TOO_MANY = "too many shots"
    OFF_THE_GRID = "off the grid"
    NAMED_TWICE = "named twice"
    GAME_OVER = "game over"


class IllegalOrders(ValueError):
    """Well-formed cells that the rules do not allow as a round's orders."""

    def __init__(self, fault: Fault, cell: Coordinate | None = None) -> None:
        super().__init__(f"{cell} {fault}" if cell else fault.value)
        self.fault, self.cell = fault, cell


def check_orders(cells: Sequence[Coordinate], *, allowed: int, size: int) -> None:
    """Refuse no shots, too many, one off the grid, or one cell twice."""
    if not cells:
        raise IllegalOrders(Fault.NO_SHOTS)
    if len(cells) > allowed:
        raise IllegalOrders(Fault.TOO_MANY)
    if outside := [cell for cell in cells if max(cell.row, cell.column) >= size]:
        raise IllegalOrders(Fault.OFF_THE_GRID, outside[0])
    if repeated := [cell for cell, times in Counter(cells).items() if times > 1]:
        raise IllegalOrders(Fault.NAMED_TWICE, repeated[0])


def list_cells(cells: Iterable[Coordinate]) -> str:
    return ", ".join(map(str, cells))
