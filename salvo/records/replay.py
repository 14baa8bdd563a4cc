"""A closed record's game played again, step by step, with the outcome judged after each."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from fleets.coordinates import CoordinateError, parse_coordinate
from salvo.records.transcript import write_volleys, write_waves
from salvo.rules.departures import Playing, departures
from salvo.rules.game import Game, Verdict, judge, may_declare_draw
from salvo.rules.orders import MAX_SHOTS, STANDARD_SHOTS, Fault, IllegalOrders
from salvo.rules.results import RoundResult
from sessions_app.records.reader import Fields, Judged, RecordError, show

_CAUSES = {
    "disqualified": "disqualification",
    "resigned": "resignation",
    "reinstated": "reinstatement",
}
_FAULTS = {
    Fault.NO_SHOTS: "Orders need at least one shot.",
    Fault.TOO_MANY: "That is too many shots, since this round allows {allowed}.",
    Fault.OFF_THE_GRID: "{cell} is off the grid.",
    Fault.NAMED_TWICE: "{cell} is named twice, and each shot needs its own cell.",
    Fault.GAME_OVER: "The game is over, so no round can be played.",
}
_NO_OUTCOME = ("reopened", None)


class Replay:
    """`in_force` holds the rounds that no undo has taken back, as the record wrote them."""

    def __init__(self, record: Fields, names: Sequence[str], start: Game) -> None:
        self.in_force: list[Fields] = []
        self.outcomes: list[Judged] = []
        self.departed: dict[int, str] = {}
        self._names = names
        self._positions = [start]
        self._attempts: Counter[int] = Counter()
        self._draw_declared = False
        self._changes = record.objects("status_changes")
        self._changes_made = 0
        self._orders: dict[int, list[Fields]] = defaultdict(list)
        for line in record.objects("orders"):
            self._orders[line.number("round")].append(line)

    @property
    def game(self) -> Game:
        return self._positions[-1].without(self.departed)

    @property
    def verdict(self) -> Verdict | None:
        return judge(self.game, draw_declared=self._draw_declared)

    def play(self, publications: Sequence[Fields]) -> None:
        """Takes every publication, undone or not, in the order in which they were made."""
        changes = [(self._player(line), line.choice("kind", _CAUSES)) for line in self._changes]
        left_out = departures(map(_playing, publications), changes)
        for written, departed in zip(publications, left_out, strict=True):
            while self.in_force and len(self.in_force) >= written.number("number"):
                self._undo()
            self._publish(written, departed)
        while self.in_force and self.in_force[-1].has("undone"):
            self._undo()
        self._change_statuses(len(self._changes))

    def _publish(self, written: Fields, departed: frozenset[int]) -> None:
        number, allowed = written.number("number"), written.number("shots")
        if number != len(self.in_force) + 1:
            raise RecordError(f"Round {len(self.in_force) + 1} is missing.")
        if not STANDARD_SHOTS <= allowed <= MAX_SHOTS:
            raise RecordError(f"Round {number} cannot allow {allowed} shots.")
        self._attempts[number] += 1
        written.expect(f"Round {number}", attempt=self._attempts[number])
        self._catch_up(written)
        if self.verdict:
            raise RecordError(f"Round {number} was played after the game was over.")
        game = self.game.without(departed).with_substitutes(self._substituted(number))
        orders = self._orders_behind(number, game)
        after = self._resolve(game, orders, allowed)
        self._compare(written, after.rounds[-1], orders)
        self._positions.append(after)
        self.in_force.append(written)
        self._judge("play")
        if written.has("draw_declared"):
            self._declare_draw(written.child("draw_declared"))

    def _substituted(self, number: int) -> list[int]:
        lines = (line for line in self._orders[number] if line.text("source") == "substitution")
        return [self._player(line) for line in lines]

    def _orders_behind(self, number: int, game: Game) -> dict[int, Fields]:
        latest = {}
        for line in self._orders[number]:
            if line.number("attempt") > 1:
                line.expect(f"A change to the frozen orders of round {number}", source="correction")
            if line.number("attempt") <= self._attempts[number]:
                latest[self._player(line)] = line
        in_force = {player: line for player, line in latest.items() if line.texts("shots")}
        return {player: in_force[player] for player in game.active if player in in_force}

    def _resolve(self, game: Game, orders: Mapping[int, Fields], allowed: int) -> Game:
        size = game.ocean.size
        try:
            cells = {
                player: [parse_coordinate(shot, size) for shot in line.texts("shots")]
                for player, line in orders.items()
            }
            return game.resolve(cells, allowed)
        except CoordinateError as error:
            fault = str(error)
        except IllegalOrders as error:
            fault = _FAULTS[error.fault].format(cell=error.cell, allowed=allowed)
        raise RecordError(f"Round {len(self.in_force) + 1} has orders against the rules: {fault}")

    def _compare(self, written: Fields, result: RoundResult, orders: Mapping[int, Fields]) -> None:
        def named(source: str) -> list[str]:
            players = (player for player, line in orders.items() if line.text("source") == source)
            return [self._names[player - 1] for player in players]

        expect_all(
            written,
            f"Round {result.number}",
            volleys=write_volleys(result, self._names),
            one_at_a_time=result.one_at_a_time,
            waves=write_waves(result, self._names, sinkings=_is_set(written, "announces_sinkings")),
            entered_by_moderator=named("moderator"),
            corrected=named("correction"),
        )

    def _declare_draw(self, move: Fields) -> None:
        self._catch_up(move)
        if not may_declare_draw(self.game):
            raise RecordError(f"No draw could be declared after round {len(self.in_force)}.")
        self._draw_declared = True
        self._judge("declaration")

    def _undo(self) -> None:
        written = self.in_force[-1]
        if not written.has("undone"):
            raise RecordError(f"Round {len(self.in_force)} was replaced without being undone.")
        self._catch_up(written.child("undone"))
        del self.in_force[-1], self._positions[-1]
        self._draw_declared = False
        self._judge("undo")

    def _catch_up(self, move: Fields) -> None:
        count = move.number("status_changes")
        if not self._changes_made <= count <= len(self._changes):
            raise RecordError("A resignation, disqualification or reinstatement is missing.")
        self._change_statuses(count)

    def _change_statuses(self, count: int) -> None:
        for change in self._changes[self._changes_made : count]:
            player, kind = self._player(change), change.choice("kind", _CAUSES)
            subject = f"The {_CAUSES[kind]} of {change.text('name')}"
            change.expect(subject, position=len(self.in_force))
            too_late = any(player in result.departed for result in self.game.rounds)
            if too_late or (kind == "reinstated") != (player in self.departed):
                raise RecordError(f"{subject} breaks the rules.")
            if self.departed.pop(player, None) is None:
                self.departed[player] = kind
            self._judge(_CAUSES[kind])
        self._changes_made = count

    def _judge(self, cause: str) -> None:
        ruling: tuple[str, str | None] = _NO_OUTCOME
        if verdict := self.verdict:
            winner = self._names[verdict.winner - 1] if verdict.winner else None
            ruling = (verdict.kind.value, winner)
        if ruling != (self.outcomes[-1][:2] if self.outcomes else _NO_OUTCOME):
            self.outcomes.append(Judged(*ruling, cause, position=len(self.in_force)))

    def _player(self, line: Fields) -> int:
        if (name := line.text("name")) not in self._names:
            raise RecordError(f"The name {show(name)} is not on the roster.")
        return self._names.index(name) + 1


def _is_set(written: Fields, flag: str) -> bool:
    return written.has(flag) and written.flag(flag)


def _playing(written: Fields) -> Playing:
    undone = written.child("undone").number("status_changes") if written.has("undone") else None
    keeps = _is_set(written, "keeps_departures")
    return Playing(written.number("number"), written.number("status_changes"), undone, keeps)


def expect_all(written: Fields, subject: str, /, **replayed: Any) -> None:
    """`Fields.expect`, going into lists of objects so that a fault names the value that differs."""
    for key, wanted in replayed.items():
        if not (isinstance(wanted, list) and wanted and isinstance(wanted[0], dict)):
            written.expect(subject, **{key: wanted})
            continue
        lines = written.objects(key)
        if len(lines) != len(wanted):
            raise RecordError(
                f"{subject} does not fit the replay: the length of {key} is {len(lines)}, "
                f"and should be {len(wanted)}."
            )
        for line, values in zip(lines, wanted, strict=True):
            expect_all(line, subject, **values)
