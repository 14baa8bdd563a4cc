"""Every fleet of a locked roster, in memory, and what a history does to them (R9).

Layouts are never stored, and rebuilding 9,000 takes most of a second. With them in one array, the
results of any history take about a millisecond, so a call writes nothing for each fleet.
"""

from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from fleets.coordinates import Coordinate
from fleets.placement import cell_indexes, fleet_key
from fleets.ships import BOARD_SIZE, SHIP_LENGTHS

_CELLS = BOARD_SIZE**2
_NEVER = _CELLS + 1  # Stands for the call number of a cell that has not been called.
_SHIP_ROWS = [slice(*ends) for ends in pairwise(accumulate(SHIP_LENGTHS.values(), initial=0))]


class FleetIndex:
    def __init__(self, game_key: bytes, seeds_by_entry: dict[int, int]) -> None:
        self.entry_ids = np.array(list(seeds_by_entry), np.int64)
        self.column_of = {entry_id: column for column, entry_id in enumerate(seeds_by_entry)}
        layouts = b"".join(cell_indexes(fleet_key(game_key, s)) for s in seeds_by_entry.values())
        # One column for each fleet, holding its 17 cells.
        self.cells = np.frombuffer(layouts, np.uint8).reshape(-1, _SHIP_ROWS[-1].stop).T.copy()
        self.fleets_on_cell = np.bincount(self.cells.ravel(), minlength=_CELLS)


class Results:
    """What an official history does to every fleet. It gives out no uncalled cell."""

    def __init__(self, index: FleetIndex, called: Sequence[Coordinate]) -> None:
        self._index = index
        self._called = [coordinate.index() for coordinate in called]
        number_of_cell = np.full(_CELLS, _NEVER, np.uint8)
        number_of_cell[self._called] = np.arange(1, len(called) + 1)
        self._hit_at = number_of_cell.take(index.cells)
        self._ship_sunk_at = np.stack([self._hit_at[rows].max(axis=0) for rows in _SHIP_ROWS])
        self._sunk_at = self._ship_sunk_at.max(axis=0)

    @property
    def roster_size(self) -> int:
        return len(self._sunk_at)

    def sunk_at(self, entry_id: int) -> int | None:
        """The number of the call that eliminated this fleet."""
        number = int(self._sunk_at[self._index.column_of[entry_id]])
        return None if number == _NEVER else number

    def ships_afloat(self, entry_id: int) -> int:
        return int((self._ship_sunk_at[:, self._index.column_of[entry_id]] == _NEVER).sum())

    def eliminated(self) -> dict[int, int]:
        """Each eliminated entry's id, with the number of the call that did it."""
        sunk = self._sunk_at != _NEVER
        ids, numbers = self._index.entry_ids[sunk].tolist(), self._sunk_at[sunk].tolist()
        return dict(zip(ids, numbers, strict=True))

    def latest_eliminated(self, leaving_out: Collection[int]) -> NDArray[np.int64]:
        """The ids of eliminated entries, the most recently sunk first."""
        sunk = (self._sunk_at != _NEVER) & self._other_than(leaving_out)
        order = np.argsort(_NEVER - self._sunk_at[sunk], kind="stable")
        ids: NDArray[np.int64] = self._index.entry_ids[sunk][order]
        return ids

    def eliminated_by(self, number: int, leaving_out: Collection[int] = ()) -> list[int]:
        return self._ids((self._sunk_at == number) & self._other_than(leaving_out))

    def active(self, out_of_play: Collection[int]) -> list[int]:
        return self._ids(self._is_active(out_of_play))

    def totals(self, number: int) -> tuple[int, int, int]:
        """How many fleets that call hit, and how many ships and fleets it sank."""
        return (
            int(self._index.fleets_on_cell[self._called[number - 1]]),
            int(np.count_nonzero(self._ship_sunk_at == number)),
            int(np.count_nonzero(self._sunk_at == number)),
        )

    def reports(self, out_of_play: Collection[int]) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
        """All that the logical caller may know (R7): active fleets' hits and sinking calls."""
        cell_of_number = np.full(_NEVER + 1, -1)
        cell_of_number[1 : len(self._called) + 1] = self._called
        active = self._is_active(out_of_play)
        hit_cells = cell_of_number[self._hit_at[:, active].T]
        # Uncalled cells are -1, and so land in a last column, which is dropped.
        hits = np.zeros((len(hit_cells), _CELLS + 1), bool)
        np.put_along_axis(hits, hit_cells, True, axis=1)
        return hits[:, :_CELLS], cell_of_number[self._ship_sunk_at[:, active].T]

    def _is_active(self, out_of_play: Collection[int]) -> NDArray[np.bool_]:
        active: NDArray[np.bool_] = (self._sunk_at == _NEVER) & self._other_than(out_of_play)
        return active

    def _other_than(self, entry_ids: Collection[int]) -> NDArray[np.bool_]:
        others = np.ones(self.roster_size, bool)
        others[[self._index.column_of[entry_id] for entry_id in entry_ids]] = False
        return others

    def _ids(self, chosen: NDArray[np.bool_]) -> list[int]:
        ids: list[int] = self._index.entry_ids[chosen].tolist()
        return ids
