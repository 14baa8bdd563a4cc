"""What reading a list gives, and its limits."""

from enum import StrEnum, auto
from typing import NamedTuple

NAMES_LIMIT = 9_000
LINES_LIMIT = NAMES_LIMIT + 500  # Leaves room for titles, headings and duplicates.
LONGEST_TEXT = 200


class Problem(StrEnum):
    NO_NAMES = auto()
    TOO_MANY_NAMES = auto()
    NOT_A_LIST = auto()
    LARGE_WORKBOOK = auto()
    CONTEST_LOG = auto()
    VCARD = auto()


class UnreadableList(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


class Doubt(StrEnum):
    """Why a line starts unticked. The host may tick it all the same."""

    HEADING = auto()
    TITLE = auto()
    REMARK = auto()
    EMPTY = auto()
    RESERVE = auto()
    WITHDRAWN = auto()
    NO_NAME = auto()
    SEVERAL = auto()
    SLIPPED = auto()
    GARBLED = auto()
    NUMBER_IN_NAME = auto()
    THOUSANDS = auto()


class Line(NamedTuple):
    """One tick box of a preview. Its points are as they were written, if the list has any."""

    row: int
    text: str
    doubt: Doubt | None = None
    points: str = ""


class Row(NamedTuple):
    number: int
    cells: list[str]


class Sheet(NamedTuple):
    """A paste, a text file, or one sheet of a workbook."""

    rows: list[Row]
    lines: list[Row]  # The same rows uncut, if they are text with no headings.
    separator: str  # What the rows were cut at. Empty if they are no table.
    title: str = ""
    is_encoding_guessed: bool = False
    is_hidden: bool = False
