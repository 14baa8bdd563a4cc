"""The hundred cells of the board."""

from fleets.coordinates import Coordinate
from fleets.ships import BOARD_SIZE

CELLS = tuple(Coordinate.from_index(index) for index in range(BOARD_SIZE**2))
CELL_NAMED = {str(cell): cell for cell in CELLS}
