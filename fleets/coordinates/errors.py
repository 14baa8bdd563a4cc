"""Why text was not taken for a coordinate or for a list of shots."""

from collections.abc import Callable
from enum import Enum


def gettext_noop(sentence: str) -> str:
    """Marks a sentence for the catalogues, as Django's function does, without importing Django."""
    return sentence


class Cause(Enum):
    """Each value is the English sentence, which is also the key of its translations."""

    TOO_LONG = gettext_noop("That is longer than the limit of %(limit)s characters.")
    EMPTY = gettext_noop("Give a row letter and a column number, such as E4 or Echo Four.")
    NO_ROW = gettext_noop("%(text)s has no row: give a letter too, as in E4.")
    NO_COLUMN = gettext_noop("%(text)s has no column: give a number too, as in E4.")
    SEVERAL_CELLS = gettext_noop(
        "%(text)s is not one row and one column: give a single coordinate, such as E4."
    )
    SEVERAL_NUMBERS = gettext_noop("%(text)s has more than one number: give a single column.")
    ROW_OFF_BOARD = gettext_noop("%(text)s is off the board: rows run from A to %(last)s.")
    COLUMN_OFF_BOARD = gettext_noop("%(text)s is off the board: columns run from 1 to %(last)s.")
    NOT_LATIN = gettext_noop("%(text)s is not one of the plain Latin letters A to Z.")
    UNKNOWN_WORD = gettext_noop(
        "%(text)s is not a row letter, a phonetic word or a number: write it like E4."
    )
    # Only programs see these, since a page shows a doubtful message with tick boxes instead.
    NO_SHOTS = "No shots were found in that message: write them like D4, E7."
    NAMED_TWICE = "%(text)s is named twice: give each cell once."
    NOT_A_LIST = "That is not a plain list of cells: leave only the shots to fire, like D4, E7."


class CoordinateError(ValueError):
    """Text that does not name cells beyond doubt. Its own text is an English sentence."""

    code: Cause
    data: dict[str, str | int]

    def worded(self, translate: Callable[[str], str], number: Callable[[int], str]) -> str:
        """The sentence, given a way to translate it and a way to write its numbers."""
        places = {k: number(v) if isinstance(v, int) else v for k, v in self.data.items()}
        return translate(self.code.value) % places


def refusal(code: Cause, **data: str | int) -> CoordinateError:
    error = CoordinateError()
    error.code, error.data = code, data
    error.args = (error.worded(str, "{:,}".format),)
    return error
