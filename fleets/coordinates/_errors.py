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
    NO_SHOTS = gettext_noop("No shots were found in that message: write them like D4, E7.")
    ONLY_QUOTED_SHOTS = gettext_noop(
        "No shots were found outside the quoted text: write them like D4, E7."
    )
    STRUCK_OUT = gettext_noop("Part of the message is struck out: leave only the shots to fire.")
    UNPAIRED_QUOTE = gettext_noop(
        "A quote tag has no partner, so it is not clear which shots are only quoted."
    )
    MISTYPED = gettext_noop("%(text)s may be a mistyped shot: correct it or take it out.")
    LONE_NUMBER = gettext_noop(
        "%(text)s has no row letter before it: write each shot in full, like D4."
    )
    LONE_LETTER = gettext_noop(
        "%(text)s has no column number after it: write each shot in full, like D4."
    )
    UNUSUAL_FORM = gettext_noop(
        "It is not clear whether %(text)s is a shot: "
        "write it letter first with no space, like D4, or take it out."
    )
    LOOK_ALIKE = gettext_noop(
        "It is not clear whether %(text)s is a shot: leave only the shots to fire."
    )
    NEGATED = gettext_noop(
        "It is not clear whether to fire on %(text)s: leave only the shots to fire."
    )
    REPEATED = gettext_noop("%(text)s is to be repeated: write out every shot.")
    ALTERNATIVES = gettext_noop(
        "It is not clear whether %(first)s and %(second)s are both meant: "
        "leave only the shots to fire."
    )
    RANGE = gettext_noop(
        "%(first)s and %(second)s may be the ends of a range: list each shot, with commas."
    )
    REMARK = gettext_noop(
        "%(text)s reads as a remark, not as an order: leave only the shots to fire."
    )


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
