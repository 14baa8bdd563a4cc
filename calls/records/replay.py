"""Playing a radio game again from its record, one step at a time. Plain Python."""

from collections.abc import Sequence
from dataclasses import replace

from calls.records import gunnery
from calls.records.sinkings import OfficialSinkings, ShortSinkings
from calls.records.transcript import OfficialCall, Player
from calls.rules import results
from calls.rules.calls import CELL_NAMED
from calls.rules.formats import OFFICIAL
from fleets.coordinates import Coordinate
from sessions_app.records.reader import Fields, Judged, RecordError, describe_outcome
from sessions_app.rules.outcome import Verdict

_SOURCES = ("chosen", "recommended", "random", "fired")


class Replay:
    """Each step raises `RecordError` if the game could not have gone that way."""

    def __init__(self, players: Sequence[Player], lives: int, fire: bool) -> None:
        self.lives, self.fire = lives, fire
        self.players = {player.seed: player for player in players}
        self.move = 0
        self.calls: list[OfficialCall] = []
        self.sunk_by: dict[int, OfficialCall] = {}
        self.reversed_moves: set[int] = set()
        self.disqualified: set[int] = set()
        self.outcomes: list[Judged] = []
        self._by_name = {player.name: player for player in players}
        self._sinkings = (
            OfficialSinkings(self.players)
            if lives == OFFICIAL
            else ShortSinkings(self.players, lives)
        )
        self._has_paper_seats = any(player.is_paper for player in players)
        # The cell that was drawn after each history, since a second draw must give the same.
        self._draws: dict[tuple[Coordinate, ...], Coordinate] = {}
        self._first_with_number: dict[int, OfficialCall] = {}
        self._ever_disqualified: set[int] = set()
        self._active = set(self.players)
        self._verdict: Verdict | None = None

    def named(self, line: Fields) -> Player:
        return self._player_named(line.text("name"))

    def _player_named(self, name: str) -> Player:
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
        self._ever_disqualified.add(player.seed)
        self._refresh([player.seed])
        self._judge("reinstatement" if is_out else "disqualification")

    def _call(self, line: Fields) -> None:
        number = len(self.calls) + 1
        line.expect(f"Move {self.move}", number=number)
        cell = CELL_NAMED[line.matching("coordinate", "[A-J]([1-9]|10)", "a cell from A1 to J10")]
        if self._verdict:
            ending = describe_outcome(self.outcomes[-1])
            raise RecordError(f"Call {number}, {cell}, was made after the game ended in {ending}.")
        for earlier in self.calls:
            if earlier.coordinate == cell:
                raise RecordError(f"Call {number}, {cell}, repeats call {earlier.number}.")
        source, sunk = line.choice("source", _SOURCES), line.numbers("eliminated")
        spared = line.numbers("spared") if self.lives < OFFICIAL else []
        call = OfficialCall(self.move, number, cell, source, sunk, spared)
        self._check_source(call)
        self._check_seeds(call)
        self.calls.append(self._with_shot(call, line) if self.fire else call)
        self._sinkings.check(self.calls, self.sunk_by, self._active)
        self.sunk_by |= dict.fromkeys(call.eliminated, call)
        self._refresh(call.eliminated)

    def _with_shot(self, call: OfficialCall, line: Fields) -> OfficialCall:
        """The call with its hits and those who are credited with it, once they are checked."""
        names = line.texts("credited") if call.source == "fired" else []
        if call.source == "fired" and line.text("gunner") not in names:
            raise RecordError(f"The gunner of {call}, is not credited with it.")
        names.sort(key=lambda name: name != line.text("gunner"))
        credited = [self._player_named(name).seed for name in names]
        call = replace(call, hit=line.numbers("hit"), credited=credited)
        first_time = self._first_with_number.setdefault(call.number, call)
        gunnery.check_shot(call, first_time, self.players, self.disqualified)
        gunnery.check_hits(
            [*self.calls, call], self.players, self._active, self.lives, self._ever_disqualified
        )
        return call

    def _check_source(self, call: OfficialCall) -> None:
        if call.source == "fired" and not self.fire:
            raise RecordError(f"The players do not fire in this game, but {call}, was fired.")
        if self.lives < OFFICIAL and call.source not in ("random", "fired"):
            raise RecordError(
                f"In a short game every call is drawn, but {call}, was {call.source}."
            )
        if self._has_paper_seats and call.source == "chosen":
            raise RecordError(f"With a paper seat no call may be chosen, but {call}, was.")
        if call.source == "random":
            history = tuple(earlier.coordinate for earlier in self.calls)
            if (first := self._draws.setdefault(history, call.coordinate)) != call.coordinate:
                raise RecordError(f"The draw of {call}, gave {first} before it was undone.")

    def _check_seeds(self, call: OfficialCall) -> None:
        named = set()
        for verb, seeds in (("sank", call.eliminated), ("spared", call.spared)):
            for seed in seeds:
                claim = f"The record says that {call}, {verb}"
                if seed not in self.players:
                    raise RecordError(f"{claim} the unknown seed {seed}.")
                player = self.players[seed]
                if earlier := self.sunk_by.get(seed):
                    raise RecordError(
                        f"{claim} {player}, but call {earlier.number} had sunk it already."
                    )
                if seed in named:
                    raise RecordError(f"{claim} {player}, but names that fleet twice.")
                named.add(seed)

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
        verdict = results.judge(len(self.players), list(self._active))
        if verdict != self._verdict:
            winner = self.players[verdict.winner_id].name if verdict and verdict.winner_id else None
            kind = verdict.kind if verdict else "reopened"
            self.outcomes.append(Judged(kind, winner, cause, len(self.calls)))
        self._verdict = verdict
