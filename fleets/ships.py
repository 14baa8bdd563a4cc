"""The ships of the radio game, and a fleet laid out on its board."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from fleets.coordinates import Coordinate

BOARD_SIZE = 10

# In placement order, which is part of the placement algorithm.
SHIP_LENGTHS: Mapping[str, int] = MappingProxyType(
    {"Carrier": 5, "Battleship": 4, "Cruiser": 3, "Submarine": 3, "Destroyer": 2}
)


@dataclass(frozen=True, slots=True)
class Ship:
    """A ship, with its cells from the top or from the left."""

    name: str
    cells: tuple[Coordinate, ...]


@dataclass(frozen=True, slots=True)
class Fleet:
    """One player's ships, in placement order."""

    ships: tuple[Ship, ...]

    @property
    def cells(self) -> frozenset[Coordinate]:
        return frozenset(cell for ship in self.ships for cell in ship.cells)
