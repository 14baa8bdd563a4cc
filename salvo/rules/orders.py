"""What a player may order (S4)."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from fleets.coordinates import Coordinate

STANDARD_SHOTS = 3
MAX_SHOTS = 20


class IllegalOrders(ValueError):
    """Well-formed cells that the rules do not allow as a round's orders."""


def check_orders(cells: Sequence[Coordinate], *, allowed: int, size: int) -> None:
    """Refuse no shots, too many, one off the grid, or one cell twice."""
    if not cells:
        raise IllegalOrders("Orders need at least one shot.")
    if len(cells) > allowed:
        raise IllegalOrders(f"That is {len(cells)} shots, and this round allows {allowed}.")
    if outside := [cell for cell in cells if max(cell.row, cell.column) >= size]:
        raise IllegalOrders(f"{outside[0]} is off the {size} by {size} grid.")
    if repeated := [cell for cell, times in Counter(cells).items() if times > 1]:
        raise IllegalOrders(f"{repeated[0]} is named twice, and each shot needs its own cell.")


def warnings_for(
    cells: Sequence[Coordinate],
    *,
    allowed: int,
    fired: Collection[Coordinate],
    own: Collection[Coordinate],
) -> list[str]:
    """What is legal about these orders but probably not meant."""
    warnings = []
    if len(cells) < allowed:
        warnings.append(f"Only {len(cells)} of {allowed} shots used.")
    if used := [cell for cell in cells if cell in fired]:
        warnings.append(f"Already fired on: {list_cells(used)}.")
    if friendly := [cell for cell in cells if cell in own]:
        warnings.append(f"Aimed at own ship: {list_cells(friendly)}.")
    return warnings


def list_cells(cells: Iterable[Coordinate]) -> str:
    return ", ".join(map(str, cells))
