"""What reading a list gives, and its limits."""

from enum import StrEnum
from typing import NamedTuple

from fleets.coordinates.single import gettext_noop

NAMES_LIMIT = 9_000
LINES_LIMIT = NAMES_LIMIT + 500  # Leaves room for titles, headings and duplicates.
LONGEST_TEXT = 200


class Problem(StrEnum):
    """Each value is the English sentence, which is also the key of its translations."""

    NO_NAMES = gettext_noop("No names were found in that list: give one name on each line.")
    TOO_MANY_NAMES = gettext_noop("That list is longer than the limit of %(limit)s names.")
    NOT_A_LIST = gettext_noop(
        "That file is damaged, has a password, or is of a kind that cannot be read, such as a PDF "
        "or a picture. Save it as CSV or xlsx, or paste the names."
    )
    LARGE_WORKBOOK = gettext_noop(
        "That workbook has more than 400,000 cells or 100 sheets, or a cell far from the others. "
        "Save it as CSV, copy the names into a new workbook, or paste them."
    )
    CONTEST_LOG = gettext_noop(
        "That is a contest log in Cabrillo format. Export the log as ADIF instead."
    )
    VCARD = gettext_noop(
        "Those are contacts in vCard format. Export them as CSV, or paste the names."
    )


class UnreadableList(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


class Doubt(StrEnum):
    """Why a line starts unticked. The host may tick it all the same."""

    HEADING = gettext_noop("This looks like a heading.")
    TITLE = gettext_noop("This looks like a title, or part of one.")
    REMARK = gettext_noop("This looks like a total or a remark.")
    EMPTY = gettext_noop("This holds only numbering or markup.")
    RESERVE = gettext_noop("Listed as a reserve or a maybe.")
    WITHDRAWN = gettext_noop("Struck out, or not listed as playing.")
    NO_NAME = gettext_noop("This row has no name where the others have theirs.")
    SEVERAL = gettext_noop("This may be more than one player.")
    SLIPPED = gettext_noop("This row has more cells than there are headings.")
    GARBLED = gettext_noop("This may have been garbled when the list was saved.")
    NUMBER_IN_NAME = gettext_noop("A number in this name may not belong to it.")
    THOUSANDS = gettext_noop("This was read as thousands, but may have been meant otherwise.")
    NO_CELL = gettext_noop("This names no cell, so it gives no orders.")
    NO_SENDER = gettext_noop("It is not clear who sent this. Choose the sender.")
    STRANGER = gettext_noop("Nobody on the roster has this name. Choose the sender.")
    QUOTED = gettext_noop("The name here may only be quoted or spoken to. Choose the sender.")
    ONE_OF_SEVERAL = gettext_noop("This player has several messages here. Tick what counts.")
    NOT_PLAIN = gettext_noop("This is not a plain list of cells. Check what was read from it.")
    LEFT_OUT = gettext_noop("You have left this out.")


class Line(NamedTuple):
    """One tick box of a preview. `text` is a player's name."""

    row: int
    text: str
    doubt: Doubt | None = None
    value: str = ""  # What goes with the name: its points, or its shots.
    heading: str = ""  # If the line is a message, the words that name its sender.
    message: str = ""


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
