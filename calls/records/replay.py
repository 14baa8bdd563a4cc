"""Playing a radio game again from its record, one step at a time. Plain Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from calls.rules import outcome
from calls.rules.board import CELL_NAMED, CELLS
from fleets.coordinates import Coordinate
from fleets.placement import cell_indexes
from fleets.ships import SHIP_LENGTHS
from sessions_app.records.reader import Fields, Judged, RecordError, describe_outcome
from sessions_app.rules.verdict import Verdict

_WHOLE_BOARD = 2 ** len(CELLS) - 1
_FLEET_CELLS = sum(SHIP_LENGTHS.values())
_SOURCES = ("chosen", "recommended", "random")


@dataclass(frozen=True)
class Player:
    name: str
    seed: int
    commitment: str
    key: bytes | None  # None for a fleet that is not disclosed.

    def __str__(self) -> str:
        return f"{self.name} (Fleet Seed {self.seed})"

    @cached_property
    def mask(self) -> int:
        """One bit for each cell on which the fleet may lie."""
        return sum(1 << index for index in cell_indexes(self.key)) if self.key else _WHOLE_BOARD


@dataclass(frozen=True)
class StandingCall:
    move: int
    number: int
    coordinate: Coordinate
    source: str
    eliminated: Sequence[int]


class Replay:
    """Each step raises `RecordError` if the game could not have gone that way."""

    def __init__(self, players: Sequence[Player]) -> None:
        self.players = {player.seed: player for player in players}
        self.move = 0
        self.calls: list[StandingCall] = []
        self.sunk_by: dict[int, StandingCall] = {}
        self.reversed_moves: set[int] = set()
        self.disqualified: set[int] = set()
        self.outcomes: list[Judged] = []
        self._by_name = {player.name: player for player in players}
        # An undisclosed fleet that was once sunk lies within the cells that had been called.
        self._lies_within = {player.seed: player.mask for player in players}
        self._active = set(self.players)
        self._verdict: Verdict | None = None

    def named(self, line: Fields) -> Player:
        name = line.text("name")
        if name not in self._by_name:
            raise RecordError(f"{name} is named in the game, but is not on the roster.")
        return self._by_name[name]

    def make_move(self, line: Fields) -> None:
        self.move += 1
        line.expect(f"Move {self.move}", move=self.move)
        if line.choice("kind", ("call", "reversal")) == "call":
            self._call(line)
            self._judge("play")
        else:
            self._reverse(line)
            self._judge("undo")

    def change_status(self, line: Fields) -> None:
        player = self.named(line)
        is_out = player.seed in self.disqualified
        kind = "reinstated" if is_out else "disqualified"
        line.expect(f"A status change of {player}", kind=kind, position=len(self.calls))
        self.disqualified ^= {player.seed}
        self._refresh([player.seed])
        self._judge("reinstatement" if is_out else "disqualification")

    def _call(self, line: Fields) -> None:
        number = len(self.calls) + 1
        line.expect(f"Move {self.move}", number=number)
        cell = CELL_NAMED[line.matching("coordinate", "[A-J]([1-9]|10)", "a cell from A1 to J10")]
        subject = f"call {number}, {cell}"
        if self._verdict:
            ending = describe_outcome(self.outcomes[-1])
            raise RecordError(f"Call {number}, {cell}, was made after the game ended in {ending}.")
        for earlier in self.calls:
            if earlier.coordinate == cell:
                raise RecordError(f"Call {number}, {cell}, repeats call {earlier.number}.")
        source, sunk = line.choice("source", _SOURCES), line.numbers("eliminated")
        self.calls.append(call := StandingCall(self.move, number, cell, source, sunk))
        self._sink(call, subject)

    def _sink(self, call: StandingCall, subject: str) -> None:
        uncalled = _WHOLE_BOARD - sum(1 << each.coordinate.index() for each in self.calls)
        for seed in call.eliminated:
            if seed not in self.players:
                raise RecordError(f"The record says that {subject}, sank the unknown seed {seed}.")
            if reason := self._why_not_sunk(self.players[seed], uncalled):
                raise RecordError(
                    f"The record says that {subject}, sank {self.players[seed]}, but {reason}."
                )
            self.sunk_by[seed] = call
            self._lies_within[seed] &= ~uncalled
        for seed, cells in self._lies_within.items():
            if not cells & uncalled and seed not in self.sunk_by:
                raise RecordError(
                    f"The fleet of {self.players[seed]} was sunk by {subject}, "
                    "but the record leaves it afloat."
                )
        self._refresh(call.eliminated)

    def _why_not_sunk(self, player: Player, uncalled: int) -> str:
        if earlier := self.sunk_by.get(player.seed):
            return f"call {earlier.number} had sunk it already"
        if player.key and player.mask & uncalled:
            return f"its cell {CELLS[(player.mask & uncalled).bit_length() - 1]} was uncalled"
        if (self._lies_within[player.seed] & ~uncalled).bit_count() < _FLEET_CELLS:
            return f"fewer than {_FLEET_CELLS} of its cells can have been called"
        return ""

    def _reverse(self, line: Fields) -> None:
        if not self.calls:
            raise RecordError(f"Move {self.move} is a reversal, but no call stood.")
        call = self.calls.pop()
        subject = f"The reversal at move {self.move}"
        line.expect(subject, number=call.number, coordinate=str(call.coordinate))
        self.reversed_moves.add(call.move)
        for seed in call.eliminated:
            del self.sunk_by[seed]
        self._refresh(call.eliminated)

    def _refresh(self, seeds: Sequence[int]) -> None:
        for seed in seeds:
            if seed in self.sunk_by or seed in self.disqualified:
                self._active.discard(seed)
            else:
                self._active.add(seed)

    def _judge(self, cause: str) -> None:
        verdict = outcome.judge(len(self.players), list(self._active))
        if verdict != self._verdict:
            winner = self.players[verdict.winner_id].name if verdict and verdict.winner_id else None
            kind = verdict.kind if verdict else "reopened"
            self.outcomes.append(Judged(kind, winner, cause, len(self.calls)))
        self._verdict = verdict
