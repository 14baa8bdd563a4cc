"""What checking a record of either game needs. Plain Python, so that it runs without a database.

A record comes from outside, so nothing in it is read except through `Fields`.
"""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple, TypeVar

RECORD_FORMAT = "radio-battleship-record"
# A record is version 1 unless release 1.0.0 would replay it wrongly. Its game then makes it 2,
# or 3 if the players fire.
RECORD_VERSION = 1
NEWEST_RECORD_VERSION = 3

_LOCKED_STAGES = ("playing", "paused", "finished", "closed")
_ENDINGS = ("finished", "cancelled", "restarted")
# A tab or line feed in a name could pass for a whole entry in the text behind the fingerprint.
_NOT_IN_A_NAME = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_SHOWN = 70

T = TypeVar("T")


class RecordError(ValueError):
    """The record does not hold together. The text names the fault."""


@dataclass
class Findings:
    """Sentences on a record in which no fault was found."""

    confirmed: list[str] = field(default_factory=list)
    unconfirmed: list[str] = field(default_factory=list)


class Fields:
    """One JSON object of a record. A value that is missing or of the wrong kind is a fault."""

    def __init__(self, values: object, path: str = "") -> None:
        self._values: Mapping[str, Any] = _typed(values, dict, path or "The record", "an object")
        self._prefix = f"{path}." if path else ""

    def has(self, key: str) -> bool:
        """Whether it is there and not null."""
        return self._values.get(key) is not None

    def text(self, key: str) -> str:
        return self._read(key, str, "text")

    def number(self, key: str) -> int:
        return self._read(key, int, "a whole number")

    def flag(self, key: str) -> bool:
        return self._read(key, bool, "true or false")

    def choice(self, key: str, choices: Collection[str]) -> str:
        if (value := self.text(key)) not in choices:
            raise _misfit(self._prefix + key, value, " or ".join(map(show, choices)))
        return value

    def matching(self, key: str, pattern: str, wanted: str) -> str:
        if not re.fullmatch(pattern, value := self.text(key)):
            raise _misfit(self._prefix + key, value, wanted)
        return value

    def digest(self, key: str) -> str:
        """A hash or a key."""
        return self.matching(key, "[0-9a-f]{64}", "64 lower-case hex digits")

    def child(self, key: str) -> "Fields":
        return Fields(self._get(key), self._prefix + key)

    def objects(self, key: str) -> list["Fields"]:
        return [Fields(value, path) for path, value in self._items(key)]

    def texts(self, key: str) -> list[str]:
        return [_typed(value, str, path, "text") for path, value in self._items(key)]

    def numbers(self, key: str) -> list[int]:
        return [_typed(value, int, path, "a whole number") for path, value in self._items(key)]

    def expect(self, subject: str, /, **replayed: object) -> None:
        """Insist that these fields hold what the replay found."""
        for key, wanted in replayed.items():
            value = self._get(key)
            if value != wanted or type(value) is not type(wanted):
                raise RecordError(
                    f"{subject} does not fit the replay: {self._prefix}{key} is {show(value)}, "
                    f"and should be {show(wanted)}."
                )

    def _get(self, key: str) -> Any:
        if key not in self._values:
            raise RecordError(f"{self._prefix}{key} is missing.")
        return self._values[key]

    def _read(self, key: str, kind: type[T], wanted: str) -> T:
        return _typed(self._get(key), kind, self._prefix + key, wanted)

    def _items(self, key: str) -> list[tuple[str, Any]]:
        values: list[Any] = self._read(key, list, "a list")
        return [(f"{self._prefix}{key}[{index}]", value) for index, value in enumerate(values)]


class Judged(NamedTuple):
    """A line of the outcome history, as a replay finds it."""

    kind: str
    winner: str | None
    cause: str
    position: int


def check_envelope(record: Fields) -> None:
    """Check what a locked record of either game says about itself."""
    record.matching("code", "[A-Z0-9]{4,12}", "4 to 12 capital letters and digits")
    record.digest("fingerprint")
    record.text("title")
    record.text("locked_at")
    _check_names([line.text("name") for line in record.objects("roster")])
    _check_stage(record)


def check_outcomes(record: Fields, replayed: Sequence[Judged]) -> None:
    """Insist that the outcome and its history are those that the replay found."""
    lines = zip_longest(record.objects("outcome_history"), replayed)
    for number, (line, judged) in enumerate(lines, start=1):
        if line is None:
            raise RecordError(f"The outcome history leaves out {describe_outcome(judged)}.")
        if judged is None:
            raise RecordError(f"Outcome {number} of the outcome history never came about.")
        line.expect(f"Outcome {number} of the outcome history", **judged._asdict())
    if not replayed or replayed[-1].kind == "reopened":
        record.expect("The outcome", outcome=None)
    elif record.has("outcome"):
        record.child("outcome").expect("The outcome", **replayed[-1]._asdict())
    else:
        raise RecordError(f"The record leaves out its outcome: {describe_outcome(replayed[-1])}.")


def describe_outcome(judged: Judged) -> str:
    result = {
        "winner": f"a win for {judged.winner}",
        "no_winner": "an end with no winner",
        "solo_complete": "a completed solo game",
        "draw": "a draw",
        "reopened": "a reopening of play",
    }[judged.kind]
    return result if judged.cause == "play" else f"{result}, brought about by {judged.cause}"


def count_of(number: int, noun: str) -> str:
    """'1 fleet', '2 fleets'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def show(value: object) -> str:
    """A value as the record spells it, cut short."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        return "a list"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."


def _check_names(names: Sequence[str]) -> None:
    if not names:
        raise RecordError("The roster is empty, and an empty roster cannot be locked.")
    seen = set()
    for name in names:
        if not name or _NOT_IN_A_NAME.search(name):
            raise RecordError(f"The name {show(name)} is empty or holds a control character.")
        if name in seen:
            raise RecordError(f"{name} is on the roster twice.")
        seen.add(name)


def _check_stage(record: Fields) -> None:
    stage = record.choice("stage", _LOCKED_STAGES)
    if stage == "closed":
        record.text("closed_at")
        if record.choice("ending", _ENDINGS) == "finished" and not record.has("outcome"):
            raise RecordError("The session was closed as finished, but has no outcome.")
    elif record.has("closed_at") or record.has("ending"):
        raise RecordError(f"The session has been closed, but its stage is {show(stage)}.")
    elif record.has("outcome") != (stage == "finished"):
        has = "an" if record.has("outcome") else "no"
        raise RecordError(f"The session has {has} outcome, but its stage is {show(stage)}.")


def _typed(value: Any, kind: type[T], path: str, wanted: str) -> T:
    # Python takes true and false for numbers.
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise _misfit(path, value, wanted)
    return value


def _misfit(path: str, value: object, wanted: str) -> RecordError:
    return RecordError(f"{path} is {show(value)}, and should be {wanted}.")
