"""What reading a list gives, and its limits."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

NAMES_LIMIT = 9_000
LINES_LIMIT = NAMES_LIMIT + 500  # Leaves room for titles, headings and duplicates.


class Problem(StrEnum):
    NO_NAMES = auto()
    TOO_MANY_NAMES = auto()
    NOT_A_LIST = auto()
    LARGE_WORKBOOK = auto()


class UnreadableList(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


class Doubt(StrEnum):
    """Why a line starts unticked. The host may tick it all the same."""

    HEADING = auto()
    TITLE = auto()
    REMARK = auto()
    RESERVE = auto()
    WITHDRAWN = auto()
    NO_NAME = auto()
    SLIPPED = auto()
    GARBLED = auto()


class Line(NamedTuple):
    row: int
    text: str
    doubt: Doubt | None = None


class Row(NamedTuple):
    number: int
    cells: list[str]


class Take(StrEnum):
    COLUMN = auto()
    FULL_NAME = auto()
    WHOLE_LINE = auto()
    EVERY_CELL = auto()


@dataclass(frozen=True)
class Column:
    """One way to take names from a list. Its lines still have their numbering and markup."""

    take: Take
    lines: list[Line]
    place: int = 0  # Counted from 1.
    heading: str = ""
    sheet: str = ""
