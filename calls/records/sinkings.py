"""Whether a call could have put out, or spared, the fleets that the record says. Plain Python.

A fleet whose key is disclosed is checked exactly. Of any other, only the impossible is caught.
Each `check` is given the history that ends with the call, and who was sunk and active before it.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from calls.records.transcript import WHOLE_BOARD, OfficialCall, Player, cells_of
from calls.rules.calls import CELLS
from calls.rules.formats import OFFICIAL
from fleets.coordinates import Coordinate
from sessions_app.records.reader import RecordError, count_of

_WATER = len(CELLS) - OFFICIAL


class OfficialSinkings:
    """A fleet is out when all its cells have been called (R9)."""

    def __init__(self, players: Mapping[int, Player]) -> None:
        self._players = players
        # An undisclosed fleet that was once sunk lies within the cells that had been called.
        self._lies_within = {seed: player.cells for seed, player in players.items()}

    def check(
        self, calls: Sequence[OfficialCall], sunk: Collection[int], active: Collection[int]
    ) -> None:
        call, uncalled = calls[-1], WHOLE_BOARD - cells_of(calls)
        eliminated = set(call.eliminated)
        for seed in call.eliminated:
            if reason := self._why_not_sunk(self._players[seed], uncalled):
                raise _untrue(call, "sank", self._players[seed], reason)
            self._lies_within[seed] &= ~uncalled
        for seed, cells in self._lies_within.items():
            if not cells & uncalled and seed not in sunk and seed not in eliminated:
                raise _left_afloat(call, self._players[seed])

    def _why_not_sunk(self, player: Player, uncalled: int) -> str:
        if player.key and player.cells & uncalled:
            return f"its cell {CELLS[(player.cells & uncalled).bit_length() - 1]} was uncalled"
        if (self._lies_within[player.seed] & ~uncalled).bit_count() < OFFICIAL:
            return f"fewer than {OFFICIAL} of its cells can have been called"
        return ""


class ShortSinkings:
    """A hit that takes a fleet's last life dooms it. It is then out, unless it is spared (R18)."""

    def __init__(self, players: Mapping[int, Player], lives: int) -> None:
        self._players, self._lives = players, lives
        # Whether a call doomed a fleet cannot change when it is undone and made again.
        self._fates: dict[tuple[Coordinate, ...], tuple[set[int], set[int]]] = {}

    def check(
        self, calls: Sequence[OfficialCall], sunk: Collection[int], active: Collection[int]
    ) -> None:
        call, called = calls[-1], cells_of(calls)
        for verb, seeds in (("sank", call.eliminated), ("spared", call.spared)):
            for player in map(self._players.__getitem__, seeds):
                if reason := self._why_not_doomed(player, call, called):
                    raise _untrue(call, verb, player, reason)
        doomed = {*call.eliminated, *call.spared}
        self._check_survivors(calls, doomed, sunk)
        self._check_sparing(call, called, doomed, active)
        self._check_against_first_time(calls, doomed, sunk)

    def _why_not_doomed(self, player: Player, call: OfficialCall, called: int) -> str:
        if not player.cells >> call.coordinate.index() & 1:
            return "that call missed it"
        if (hits := (player.cells & called).bit_count()) < self._lives:
            return f"it can have taken only {count_of(hits, 'hit')} of {self._lives}"
        return ""

    def _check_survivors(
        self, calls: Sequence[OfficialCall], doomed: set[int], sunk: Collection[int]
    ) -> None:
        call, called = calls[-1], cells_of(calls)
        times_spared = Counter(seed for each in calls for seed in each.spared)
        for seed, player in self._players.items():
            if seed in sunk or seed in doomed:
                continue
            fewest_hits = (player.cells & called).bit_count() if player.key else len(calls) - _WATER
            if fewest_hits >= self._lives + times_spared[seed]:
                raise _left_afloat(call, player)

    def _check_sparing(
        self, call: OfficialCall, called: int, doomed: set[int], active: Collection[int]
    ) -> None:
        dooms_all = len(active) >= 2 and doomed.issuperset(active)
        for player in map(self._players.__getitem__, call.spared):
            if player.seed not in active:
                raise _untrue(call, "spared", player, "it was disqualified")
            if not dooms_all:
                reason = "that call would not have put out all of two or more active fleets"
                raise _untrue(call, "spared", player, reason)
            if not player.cells & ~called:
                raise _untrue(call, "spared", player, f"all its {OFFICIAL} cells were hit")
        for player in map(self._players.__getitem__, call.eliminated if dooms_all else ()):
            if player.seed in active and (player.cells & called).bit_count() < OFFICIAL:
                reason = "a call that would put out every active fleet spares them"
                raise _untrue(call, "sank", player, reason)

    def _check_against_first_time(
        self, calls: Sequence[OfficialCall], doomed: set[int], sunk: Collection[int]
    ) -> None:
        history = tuple(call.coordinate for call in calls)
        doomed_then, sunk_then = self._fates.setdefault(history, (doomed, set(sunk)))
        if differing := (doomed ^ doomed_then).difference(sunk, sunk_then):
            raise RecordError(
                f"The record gives {self._players[min(differing)]} two different fates at "
                f"{calls[-1]}, before and after an undo."
            )


def _untrue(call: OfficialCall, verb: str, player: Player, reason: str) -> RecordError:
    return RecordError(f"The record says that {call}, {verb} {player}, but {reason}.")


def _left_afloat(call: OfficialCall, player: Player) -> RecordError:
    return RecordError(
        f"The fleet of {player} was sunk by {call}, but the record leaves it afloat."
    )
