"""What reading a list of names gives, and its limits."""

from collections.abc import Sequence
from dataclasses import dataclass

from common.errors import Refused

SIZE_LIMIT = 2 * 1024 * 1024
NAMES_LIMIT = 9_000
ROWS_LIMIT = NAMES_LIMIT + 500  # Leaves room for titles, totals and repeated headers.


class RosterFileError(Refused):
    """A list that cannot be read at all. Its text is a sentence that names the cause."""


@dataclass(frozen=True, slots=True)
class Cell:
    """The text at one place in a list. `doubt` says why it may not be the name that was meant."""

    row: int
    text: str
    doubt: str = ""


@dataclass(frozen=True, slots=True)
class Reading:
    """One way to take names from a list: usually, one of its columns."""

    label: str
    names: Sequence[Cell]
    notes: Sequence[str] = ()
    likely: bool = False


@dataclass(frozen=True, slots=True)
class NameList:
    """The ways to read a list, the likely ones first."""

    readings: Sequence[Reading]

    @property
    def chosen(self) -> Reading | None:
        """The reading that is plainly meant, or None if the host must choose."""
        likely = [reading for reading in self.readings if reading.likely]
        return likely[0] if len(likely) == 1 else None


# A row that holds something, with no empty cells at its end.
Row = Sequence[Cell]


def too_many_names() -> RosterFileError:
    return RosterFileError(f"That list is longer than the limit of {NAMES_LIMIT:,} names.")


def trimmed(cells: list[Cell]) -> Row:
    while cells and not cells[-1].text:
        cells.pop()
    return cells
