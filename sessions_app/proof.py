"""What checking a record can find. Plain Python, so that it runs without a database."""

from dataclasses import dataclass, field

RECORD_FORMAT = "radio-battleship-record"
RECORD_VERSION = 1


class RecordError(ValueError):
    """The record does not hold together. The text names the fault."""


@dataclass
class Findings:
    """Sentences on a record in which no fault was found."""

    confirmed: list[str] = field(default_factory=list)
    unconfirmed: list[str] = field(default_factory=list)
