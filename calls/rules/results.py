"""What an official history does to every fleet (R9, R18), and who has won (R11, R13).

Every array here has one column for each fleet.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from calls.rules.calls import CELLS
from calls.rules.formats import OFFICIAL
from fleets.coordinates import Coordinate
from fleets.placement import cell_indexes, fleet_key
from fleets.ships import SHIP_LENGTHS
from sessions_app.rules.outcome import Verdict

_NEVER = len(CELLS) + 1  # Stands for the call number of a cell that has not been called.
_SHIP_ROWS = [slice(*ends) for ends in pairwise(accumulate(SHIP_LENGTHS.values(), initial=0))]


class FleetIndex:
    """Every fleet of a locked roster, in memory.

    Layouts are never stored, and rebuilding 9,000 takes most of a second. With them in one array,
    the results of any history take a few milliseconds, so a call writes nothing for each fleet.
    """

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

    def cells_of(self, entry_id: int) -> set[Coordinate]:
        return {CELLS[index] for index in self.cells[:, self.column_of[entry_id]].tolist()}

    def ids(self, columns: NDArray[np.bool_]) -> list[int]:
        ids: list[int] = self.entry_ids[columns].tolist()
        return ids


@dataclass(frozen=True)
class Effect:
    """What one call did to the fleets that were active as it was made. Lists hold entry ids."""

    active_before: int
    fleets_hit: int
    ships_sunk: dict[str, int]  # By the name of the ship. A kind that lost none is left out.
    out: list[int]
    spared: list[int]
    down_to_last_life: list[int]
    is_first_out: bool


class Results:
    """When these calls hit each fleet and put it out. No method reveals an uncalled cell.

    `disqualified` holds, for each call, the entries that were disqualified as it was made.
    """

    def __init__(
        self,
        index: FleetIndex,
        called: Sequence[Coordinate],
        lives: int = OFFICIAL,
        disqualified: Sequence[frozenset[int]] = (),
    ) -> None:
        self.lives = lives
        self._index = index
        self._called = [coordinate.index() for coordinate in called]
        self._disqualified = disqualified or [frozenset()] * len(called)
        number_of_cell = np.full(len(CELLS), _NEVER, np.uint8)
        number_of_cell[self._called] = np.arange(1, len(called) + 1)
        self._hit_at = number_of_cell.take(index.cells)
        self._ship_sunk_at = np.stack([self._hit_at[rows].max(axis=0) for rows in _SHIP_ROWS])
        self._all_hit_at = self._ship_sunk_at.max(axis=0)
        self._out_at = self._all_hit_at
        # The entries that each sparing call spared, by its number.
        self.spared: dict[int, list[int]] = {}
        if lives < OFFICIAL:
            self._out_at = np.sort(self._hit_at, axis=0, kind="stable")[lives - 1]
            for numbers, in_play in self._stretches():
                self._spare(numbers, in_play)

    @property
    def roster_size(self) -> int:
        return len(self._out_at)

    def sunk_at(self, entry_id: int) -> int | None:
        """The number of the call that eliminated this fleet."""
        number = int(self._out_at[self._index.column_of[entry_id]])
        return None if number == _NEVER else number

    def ships_afloat(self, entry_id: int) -> int:
        return int((self._ship_sunk_at[:, self._index.column_of[entry_id]] == _NEVER).sum())

    def lives_left(self) -> dict[int, int]:
        """By entry id. A spared fleet has one, and an eliminated fleet none."""
        hits = (self._hit_at != _NEVER).sum(axis=0)
        left = np.where(self._out_at == _NEVER, np.maximum(self.lives - hits, 1), 0)
        return dict(zip(self._index.entry_ids.tolist(), left.tolist(), strict=True))

    def eliminated(self) -> dict[int, int]:
        """Each eliminated entry's id, with the number of the call that did it."""
        out = self._out_at != _NEVER
        return dict(zip(self._index.ids(out), self._out_at[out].tolist(), strict=True))

    def latest_eliminated(self, leaving_out: Collection[int]) -> list[int]:
        """The ids of eliminated entries, those that went out last first."""
        out = (self._out_at != _NEVER) & self._index.other_than(leaving_out)
        order = np.argsort(_NEVER - self._out_at[out], kind="stable")
        ids: list[int] = self._index.entry_ids[out][order].tolist()
        return ids

    def eliminated_by(self, number: int, leaving_out: Collection[int] = ()) -> list[int]:
        return self._index.ids((self._out_at == number) & self._index.other_than(leaving_out))

    def hit_by(self, number: int) -> list[int]:
        """The entries that this call hit, among those that were active as it was made."""
        active = self._index.other_than(self._disqualified[number - 1]) & (self._out_at >= number)
        return self._index.ids(active & (self._hit_at == number).any(axis=0))

    def hits_on(self, entry_id: int) -> list[int]:
        """The numbers of the calls that hit this fleet, up to the one that eliminated it."""
        last = self.sunk_at(entry_id) or len(self._called)
        numbers = self._hit_at[:, self._index.column_of[entry_id]].tolist()
        return sorted(number for number in numbers if number <= last)

    def active(self, out_of_play: Collection[int]) -> list[int]:
        return self._index.ids(self._is_active(out_of_play))

    def left_after_each_call(self, leaving_out: Collection[int]) -> list[int]:
        """How many fleets were left after each call.

        The fleets that a call put out take that number plus one as their place (R19).
        """
        out_at = self._out_at[self._index.other_than(leaving_out)]
        gone = np.bincount(out_at, minlength=_NEVER + 1).cumsum()
        left: list[int] = (len(out_at) - gone[1 : len(self._called) + 1]).tolist()
        return left

    def effect_of(self, number: int) -> Effect:
        in_play = self._index.other_than(self._disqualified[number - 1])
        active = in_play & (self._out_at >= number)
        hit = active & (self._hit_at == number).any(axis=0)
        sunk = ((self._ship_sunk_at == number) & active).sum(axis=1).tolist()
        has_one_life = (self._hit_at <= number).sum(axis=0) == self.lives - 1
        out = self._index.ids(active & (self._out_at == number))
        return Effect(
            active_before=int(active.sum()),
            fleets_hit=int(hit.sum()),
            ships_sunk={name: n for name, n in zip(SHIP_LENGTHS, sunk, strict=True) if n},
            out=out,
            spared=self.spared.get(number, []),
            down_to_last_life=self._index.ids(hit & has_one_life),
            is_first_out=bool(out) and not (in_play & ~active).any(),
        )

    def reports(self, out_of_play: Collection[int]) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
        """All that the logical caller may know (R7): active fleets' hits and sinking calls."""
        cell_of_number = np.full(_NEVER + 1, -1)
        cell_of_number[1 : len(self._called) + 1] = self._called
        active = self._is_active(out_of_play)
        hit_cells = cell_of_number[self._hit_at[:, active].T]
        # Uncalled cells are -1, and so land in a last column, which is dropped.
        hits = np.zeros((len(hit_cells), len(CELLS) + 1), bool)
        np.put_along_axis(hits, hit_cells, True, axis=1)
        return hits[:, : len(CELLS)], cell_of_number[self._ship_sunk_at[:, active].T]

    def _stretches(self) -> Iterator[tuple[list[int], NDArray[np.bool_]]]:
        """Each run of calls in which nobody's status changed, with the fleets not disqualified."""
        numbers = range(1, len(self._called) + 1)
        for disqualified, run in groupby(numbers, lambda number: self._disqualified[number - 1]):
            yield list(run), self._index.other_than(disqualified)

    def _spare(self, numbers: list[int], in_play: NDArray[np.bool_]) -> None:
        """Put off the exit of fleets that one of these calls would have put out all together.

        Only the call at which the last fleets in play are due to go can do that.
        """
        while (last := int(self._out_at.max(where=in_play, initial=0))) in numbers:
            doomed = in_play & (self._out_at == last)
            spared = doomed & (self._all_hit_at != last)
            if doomed.sum() < 2 or not spared.any():
                return
            self.spared[last] = self._index.ids(spared)
            hits = self._hit_at[:, spared]
            self._out_at[spared] = hits.min(axis=0, where=hits > last, initial=_NEVER)

    def _is_active(self, out_of_play: Collection[int]) -> NDArray[np.bool_]:
        active: NDArray[np.bool_] = (self._out_at == _NEVER) & self._index.other_than(out_of_play)
        return active


def judge(roster_size: int, active: Sequence[int]) -> Verdict | None:
    """The outcome when these entries are the ones still active."""
    if roster_size == 1:
        return None if active else Verdict("solo_complete")
    if not active:
        return Verdict("no_winner")
    return Verdict("winner", active[0]) if len(active) == 1 else None
