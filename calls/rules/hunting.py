"""How a computer player aims. It is given only what a player may see (R23)."""

from collections.abc import Collection, Mapping, Sequence

from calls.rules.calls import CELLS
from calls.rules.gunnery import Chance
from fleets.coordinates import Coordinate
from fleets.ships import BOARD_SIZE

_DIRECTIONS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def leads_from(hits: Collection[Coordinate], called: Collection[Coordinate]) -> list[Coordinate]:
    """The uncalled cells that go on from two hits in a line or, failing that, touch a hit."""
    struck = {divmod(cell.index(), BOARD_SIZE) for cell in hits}
    in_line, touching = [], []
    for row, column in sorted(struck):
        for down, across in _DIRECTIONS:
            if 0 <= row + down < BOARD_SIZE and 0 <= column + across < BOARD_SIZE:
                cell = CELLS[(row + down) * BOARD_SIZE + column + across]
                if cell not in called:
                    touching.append(cell)
                    if (row - down, column - across) in struck:
                        in_line.append(cell)
    return in_line or touching


class Hunt:
    """The public state of a game: the cells that were called, and which hit each active fleet."""

    def __init__(
        self, called: Sequence[Coordinate], hits: Mapping[int, Collection[Coordinate]]
    ) -> None:
        taken = set(called)
        self._free = [cell for cell in CELLS if cell not in taken]
        self._leads = {rival: leads_from(cells, taken) for rival, cells in hits.items() if cells}

    def aim(self, player: int, own_cells: Collection[Coordinate], chance: Chance) -> Coordinate:
        """Beside a rival's hits, or else anywhere, and off its own ships while it can."""
        rivals = [rival for rival in self._leads if rival != player]
        # One that hunted at every turn would leave a newcomer little hope of being top gunner.
        is_hunting = bool(rivals) and chance.choice([True, False])
        leads = self._leads[chance.choice(rivals)] if is_hunting else []
        for cells in (leads, self._free):
            if safe := [cell for cell in cells if cell not in own_cells]:
                return chance.choice(safe)
        return chance.choice(self._free)
