"""Checking a Salvo record.json by playing its game again. Needs no database and no Django."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from fleets.coordinates import Coordinate, CoordinateError, parse_coordinate
from salvo import rules
from salvo.rules import Ending, Game, IllegalOrders, RoundResult
from salvo.transcript import write_ocean, write_volleys, write_waves
from sessions_app.proof import Findings, RecordError
from sessions_app.text import count_of

T = TypeVar("T")
Json = Mapping[str, Any]
_Ruling = tuple[str, str | None]

_REOPENED: _Ruling = ("reopened", None)


def verify(record: Json) -> Findings:
    """Raises `RecordError`, naming the first fault found."""
    if (algorithm := record.get("algorithm")) != rules.ALGORITHM:
        raise RecordError(f"The algorithm {algorithm!r} is not {rules.ALGORITHM}.")
    if record.get("fingerprint") is None:
        if record.get("rounds") or record.get("outcome") or record.get("locked_at"):
            raise RecordError("The record has a game, but no fingerprint.")
        return Findings(unconfirmed=["The roster was never locked, so there is nothing to check."])
    names = [_field(entry, "name", str) for entry in _rows(record, "roster")]
    _check_fingerprint(record, names)
    findings = Findings([f"The fingerprint fits the {len(names)} names and the key's commitment."])
    if record.get("game_key") is None:
        if record.get("closed_at"):
            raise RecordError("The session is closed, but the record has no game key.")
        findings.unconfirmed.append(
            "The ocean, the rounds and the outcome: the game key is published at the close."
        )
        return findings
    replay = _Replay(record, names, _start(record, names))
    replay.run()
    findings.confirmed += ["The game key is the one committed to, and gives this ocean."]
    findings.confirmed += replay.confirmed()
    findings.unconfirmed.append(
        "That the orders are the ones that the players sent: each can check their own."
    )
    return findings


def _check_fingerprint(record: Json, names: Sequence[str]) -> None:
    if len(set(names)) < len(names) or not all(map(_is_one_line, names)):
        raise RecordError("A name on the roster is repeated, or is not one line of text.")
    code, commitment = _field(record, "code", str), _field(record, "key_commitment", str)
    if not (_is_one_line(code) and _is_one_line(commitment)):
        raise RecordError("The game code or the key's commitment is not one line of text.")
    if rules.fingerprint(code, commitment, names) != record["fingerprint"]:
        raise RecordError(
            "The fingerprint does not fit: a name, the roster's order, the game code or the key's "
            "commitment has been changed."
        )


def _start(record: Json, names: Sequence[str]) -> Game:
    try:
        game_key = bytes.fromhex(_field(record, "game_key", str))
    except ValueError:
        raise RecordError("The game key is not in hexadecimal.") from None
    if rules.key_commitment(game_key) != record["key_commitment"]:
        raise RecordError("The game key is not the one that the fingerprint committed to.")
    try:
        game = Game.start(game_key, len(names))
    except ValueError as error:
        raise RecordError(str(error)) from None
    ocean = (game.ocean.size, write_ocean(game.ocean, names))
    if (record.get("size"), record.get("ocean")) != ocean:
        raise RecordError("The ocean is not the one that the game key gives.")
    return game


class _Replay:
    """Takes every step in the order in which it happened, and judges the outcome after each."""

    def __init__(self, record: Json, names: Sequence[str], start: Game) -> None:
        self.record, self.names = record, names
        self.changes = _rows(record, "status_changes")
        self.changes_made = 0
        self.out: dict[int, str] = {}
        self.positions = [start]
        self.standing: list[Json] = []
        self.draw_declared = False
        self.rulings: list[_Ruling] = []
        self.orders: dict[int, list[Json]] = {}
        for row in _rows(record, "orders"):
            self.orders.setdefault(_field(row, "round", int), []).append(row)

    @property
    def game(self) -> Game:
        return self.positions[-1].without(self.out)

    @property
    def verdict(self) -> rules.Verdict | None:
        return rules.judge(self.game, draw_declared=self.draw_declared)

    def run(self) -> None:
        rounds = _rows(self.record, "rounds")
        every = [*rounds, *_rows(self.record, "undone_rounds")]
        for serial, written in enumerate(sorted(every, key=_serial), start=1):
            if _serial(written) != serial:
                raise RecordError(f"Publication {serial} is missing from the rounds.")
            while self.standing and len(self.standing) >= _field(written, "number", int):
                self._undo()
            self._publish(written)
        while self.standing and self.standing[-1].get("undone"):
            self._undo()
        if self.standing != rounds or any(written.get("undone") for written in rounds):
            raise RecordError("The list of rounds is not the one that the undos leave standing.")
        self._change_statuses(len(self.changes))
        self._check_outcome()
        self._check_roster()

    def confirmed(self) -> Iterator[str]:
        rounds, undone = self.game.rounds, len(self.record["undone_rounds"])
        drawn = sum(len(v.cells) for each in rounds for v in each.volleys.values() if v.random)
        yield (
            f"{count_of(len(rounds), 'round')} and {undone} undone give the published results "
            f"again, with {count_of(drawn, 'random shot')}."
        )
        kind, winner = self.rulings[-1] if self.rulings else _REOPENED
        said = {Ending.DRAW.value: "a draw", Ending.NO_WINNER.value: "no winner"}
        outcome = f"{winner} wins" if winner else said.get(kind, "none")
        yield f"Every player's status follows from the rounds, and so does the outcome: {outcome}."

    def _publish(self, written: Json) -> None:
        number, allowed = _field(written, "number", int), _field(written, "shots", int)
        if number != len(self.standing) + 1:
            raise RecordError(f"Round {len(self.standing) + 1} is missing.")
        if not rules.STANDARD_SHOTS <= allowed <= rules.MAX_SHOTS:
            raise RecordError(f"Round {number} cannot allow {allowed} shots.")
        self._catch_up(written)
        if self.verdict:
            raise RecordError(f"Round {number} was played after the game was over.")
        try:
            after = self.game.resolve(self._orders_behind(written), allowed)
        except (CoordinateError, IllegalOrders) as error:
            raise RecordError(f"Round {number} has orders against the rules: {error}") from None
        self._compare(written, after.rounds[-1])
        self.positions.append(after)
        self.standing.append(written)
        self._judge()
        if written.get("draw_declared"):
            self._catch_up(written["draw_declared"])
            if not rules.may_declare_draw(self.game):
                raise RecordError(f"No draw could be declared after round {number}.")
            self.draw_declared = True
            self._judge()

    def _undo(self) -> None:
        written = self.standing[-1]
        if not written.get("undone"):
            raise RecordError(f"Round {written['number']} was replaced without being undone.")
        self._catch_up(written["undone"])
        del self.standing[-1], self.positions[-1]
        self.draw_declared = False
        self._judge()

    def _orders_behind(self, written: Json) -> dict[int, list[Coordinate]]:
        size, attempt = self.game.ocean.size, _field(written, "attempt", int)
        return {
            self._player(row): [
                parse_coordinate(str(shot), size) for shot in _field(row, "shots", list)
            ]
            for row in self.orders.get(written["number"], ())
            if _field(row, "attempt", int) <= attempt
        }

    def _compare(self, written: Json, result: RoundResult) -> None:
        fault, listed = f"Round {result.number}:", _rows(written, "volleys")
        expected = write_volleys(result, self.names)
        if [row.get("name") for row in listed] != [row["name"] for row in expected]:
            raise RecordError(f"{fault} the players who fired are not those who were in play.")
        for row, volley in zip(listed, expected, strict=True):
            if (row.get("shots"), row.get("random")) != (volley["shots"], volley["random"]):
                source = (
                    "the random shots that the key gives" if volley["random"] else "their orders"
                )
                raise RecordError(f"{fault} the shots of {volley['name']} are not {source}.")
        waves = (result.one_at_a_time, write_waves(result, self.names))
        if (written.get("one_at_a_time"), written.get("waves")) != waves or listed != expected:
            raise RecordError(f"{fault} the published results do not follow from the shots.")

    def _catch_up(self, move: Any) -> None:
        count = _field(move, "status_changes", int)
        if not self.changes_made <= count <= len(self.changes):
            raise RecordError("A resignation, disqualification or reinstatement is missing.")
        self._change_statuses(count)

    def _change_statuses(self, count: int) -> None:
        for change in self.changes[self.changes_made : count]:
            player, kind = self._player(change), _field(change, "kind", str)
            allowed = ("reinstated",) if player in self.out else ("resigned", "disqualified")
            too_late = any(player in result.departed for result in self.game.rounds)
            if kind not in allowed or too_late or change.get("position") != len(self.standing):
                raise RecordError(f"The change of status of {change['name']} breaks the rules.")
            if self.out.pop(player, None) is None:
                self.out[player] = kind
            self._judge()
        self.changes_made = count

    def _judge(self) -> None:
        ruling = _REOPENED
        if verdict := self.verdict:
            won = verdict.kind is Ending.WINNER
            ruling = (verdict.kind.value, self.names[verdict.players[0] - 1] if won else None)
        if ruling != (self.rulings[-1] if self.rulings else _REOPENED):
            self.rulings.append(ruling)

    def _check_outcome(self) -> None:
        verdict, written = self.verdict, self.record.get("outcome")
        stated = None if written is None else _ruling(written)
        if stated != (self.rulings[-1] if verdict else None):
            raise RecordError("The outcome is not the one that the rounds lead to.")
        shared = verdict.players if verdict and verdict.kind is Ending.DRAW else ()
        if written and written.get("drawn") != [self.names[player - 1] for player in shared]:
            raise RecordError("The outcome names the wrong players as sharing a draw.")
        if list(map(_ruling, _rows(self.record, "outcome_history"))) != self.rulings:
            raise RecordError("The outcome's history is not the one that the rounds lead to.")

    def _check_roster(self) -> None:
        sunk = {player: each.number for each in self.game.rounds for player in each.eliminated}
        for player, entry in enumerate(self.record["roster"], start=1):
            status = self.out.get(player) or ("eliminated" if player in sunk else "active")
            if (entry.get("status"), entry.get("eliminated_at")) != (status, sunk.get(player)):
                raise RecordError(f"The status of {entry['name']} does not follow from the rounds.")

    def _player(self, row: Json) -> int:
        name = _field(row, "name", str)
        if name not in self.names:
            raise RecordError(f"The name {name!r} is not on the roster.")
        return self.names.index(name) + 1


def _ruling(outcome: Any) -> _Ruling:
    return _field(outcome, "kind", str), outcome.get("winner")


def _serial(written: Json) -> int:
    return _field(written, "serial", int)


def _is_one_line(text: str) -> bool:
    # A tab or line feed could forge the fingerprint's lines, and a lone surrogate has no UTF-8.
    return not any(char < " " or "\ud800" <= char <= "\udfff" for char in text)


def _field(parent: Any, name: str, kind: type[T]) -> T:
    value = parent.get(name) if isinstance(parent, Mapping) else None
    if type(value) is not kind:
        raise RecordError(f"The field {name!r} is missing, or holds the wrong kind of value.")
    return value


def _rows(parent: Json, name: str) -> list[Json]:
    rows = _field(parent, name, list)
    if not all(isinstance(row, Mapping) for row in rows):
        raise RecordError(f"The field {name!r} must be a list of objects.")
    return rows
