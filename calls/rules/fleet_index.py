"""Every fleet of a locked roster, in memory.

Layouts are never stored, and rebuilding 9,000 takes most of a second. With them in one array, the
results of any history take a few milliseconds, so a call writes nothing for each fleet.
"""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from calls.rules.formats import OFFICIAL
from fleets.placement import cell_indexes, fleet_key


class FleetIndex:
    def __init__(self, game_key: bytes, seeds_by_entry: Mapping[int, int]) -> None:
        self.entry_ids = np.array(list(seeds_by_entry), np.int64)
        self.column_of = {entry_id: column for column, entry_id in enumerate(seeds_by_entry)}
        layouts = b"".join(cell_indexes(fleet_key(game_key, s)) for s in seeds_by_entry.values())
        # One column for each fleet, holding its 17 cells, ship after ship.
        self.cells = np.frombuffer(layouts, np.uint8).reshape(-1, OFFICIAL).T.copy()

    def other_than(self, entry_ids: Collection[int]) -> NDArray[np.bool_]:
        """True for the column of every fleet but these."""
        others = np.ones(len(self.entry_ids), bool)
        others[[self.column_of[entry_id] for entry_id in entry_ids]] = False
        return others

    def ids(self, columns: NDArray[np.bool_]) -> list[int]:
        ids: list[int] = self.entry_ids[columns].tolist()
        return ids
