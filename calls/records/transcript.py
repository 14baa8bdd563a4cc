"""The players and calls that a replay reads from a record. Plain Python."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from calls.rules.calls import CELLS
from fleets.coordinates import Coordinate
from fleets.placement import cell_indexes

# A set of cells is a number with one bit for each.
WHOLE_BOARD: int = 2 ** len(CELLS) - 1


@dataclass(frozen=True)
class Player:
    name: str
    seed: int
    commitment: str
    key: bytes | None  # None for a fleet that is not disclosed.
    is_paper: bool

    def __str__(self) -> str:
        return f"{self.name} (Fleet Seed {self.seed})"

    @cached_property
    def cells(self) -> int:
        """The cells on which the fleet may lie: without its key, that is all of them."""
        return sum(1 << index for index in cell_indexes(self.key)) if self.key else WHOLE_BOARD


@dataclass(frozen=True)
class OfficialCall:
    move: int
    number: int
    coordinate: Coordinate
    source: str
    eliminated: Sequence[int]
    spared: Sequence[int]
    # Only where the players fire. The gunner is the first of those credited.
    hit: Sequence[int] = ()
    credited: Sequence[int] = ()

    def __str__(self) -> str:
        return f"call {self.number}, {self.coordinate}"


def cells_of(calls: Iterable[OfficialCall]) -> int:
    return sum(1 << call.coordinate.index() for call in calls)
