"""Reads text that should be one coordinate and nothing else, or says why it is not one."""

import re
from collections.abc import Callable, Sequence
from enum import Enum

from fleets.coordinates.cell import ROW_LETTERS, Coordinate
from fleets.words import RESPELLINGS, ROWS, Token, plain, respell, tokenize, word_set

MESSAGE_LIMIT = 10_000

# Said between the row and the column: "row E, column 4", "Echo dash four".
COLUMN_WORDS = word_set("column col number figure figures dash hyphen comma")
_FILLERS = COLUMN_WORDS | {"row", "letter", "call", "calling"}
_LONGEST_QUOTE = 30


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


def parse_coordinate(text: str, size: int = 10) -> Coordinate:
    """Read one coordinate, typed ("E4"), spoken ("Echo Four") or dictated ("echo for").

    The number may be in Spanish or German, and words may have their syllables apart.
    """
    check_request(text, size)
    written = tokenize(plain(text))
    try:
        return _read(written, size)
    except CoordinateError as as_written:
        # Only as a second try, so that joining syllables never changes what plain words mean.
        try:
            return _read(respell(written, RESPELLINGS), size)
        except CoordinateError as respelled:
            is_off_board = respelled.code in (Cause.ROW_OFF_BOARD, Cause.COLUMN_OFF_BOARD)
            raise (respelled if is_off_board else as_written) from None


def check_request(text: str, size: int) -> None:
    if not 1 <= size <= len(ROW_LETTERS):
        raise ValueError(f"A grid has 1 to {len(ROW_LETTERS)} rows, not {size}.")
    if len(text) > MESSAGE_LIMIT:
        raise refusal(Cause.TOO_LONG, limit=MESSAGE_LIMIT)


def read_row(tokens: Sequence[Token], start: int) -> tuple[int, int] | None:
    """The row named at `start`, and where its words end. "E as in Echo" is one row."""
    row = ROWS.get(tokens[start].word)
    if row is None:
        return None
    if len(tokens[start].word) > 1:
        return row, start + 1
    for link in (["as", "in"], ["for"], ["like"]):
        end = start + len(link) + 2
        words = [token.word for token in tokens[start + 1 : end]]
        if words[:-1] == link and len(words[-1]) > 1 and ROWS.get(words[-1]) == row:
            return row, end
    return row, start + 1


def join_digits(first: Token, second: Token) -> int | None:
    """The one number that two tokens make, as in "one zero" and "twenty-five", if they do."""
    tens, units = first.value, second.value
    if tens is None or units is None or units > 9 or first.is_figures != second.is_figures:
        return None
    if first.is_figures:  # "1-2" may be a range, and "1.0" or "1, 2" is not ten or twelve.
        spaced = not second.gap.strip(" ") and len(first.text) == len(second.text) == 1
        return tens * 10 + units if spaced else None
    if second.gap.strip(" ") not in ("", "-"):
        return None
    if tens >= 20 and tens % 10 == 0 and units:
        return tens + units
    return tens * 10 + units if tens <= 9 else None


def _read(written: Sequence[Token], size: int) -> Coordinate:
    tokens = [token for token in written if token.word not in _FILLERS]
    if not tokens:
        raise refusal(Cause.EMPTY)
    row, column = _split(tokens)
    if row is None:
        raise refusal(Cause.NO_ROW, text=_quote(written))
    if not column:
        raise refusal(Cause.NO_COLUMN, text=_quote(written))
    return _on_board(row, _number(column, written), size, written)


def _split(tokens: Sequence[Token]) -> tuple[int | None, Sequence[Token]]:
    """The row, which may come first or last, and the tokens that are left for the column."""
    if leading := read_row(tokens, 0):
        row, rest = leading[0], tokens[leading[1] :]
    elif tokens[-1].word in ROWS and tokens[-1].value is None:
        row, rest = ROWS[tokens[-1].word], tokens[:-1]
    else:
        row, rest = None, tokens
    for token in rest:
        if token.value is None and token.word not in ROWS and token.word not in ("as", "in"):
            raise _unknown_word(token)
    if any(token.value is None for token in rest):
        raise refusal(Cause.SEVERAL_CELLS, text=_quote(tokens))
    return row, rest


def _number(column: Sequence[Token], written: Sequence[Token]) -> int:
    number = column[0].value if len(column) == 1 else None
    if len(column) == 2:
        number = join_digits(*column)
    if number is None:
        raise refusal(Cause.SEVERAL_NUMBERS, text=_quote(written))
    return number


def _quote(tokens: Sequence[Token]) -> str:
    """The writer's own words, short enough for an error message."""
    text = tokens[0].text + "".join(token.gap + token.text for token in tokens[1:])
    text = re.sub(r"\s+", " ", text)
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:_LONGEST_QUOTE]}…”"


def _on_board(row: int, number: int, size: int, written: Sequence[Token]) -> Coordinate:
    """The cell in this row and column number, or an error that says which is off the board."""
    if row >= size:
        raise refusal(Cause.ROW_OFF_BOARD, text=_quote(written), last=ROW_LETTERS[size - 1])
    if not 1 <= number <= size:
        raise refusal(Cause.COLUMN_OFF_BOARD, text=_quote(written), last=size)
    return Coordinate(row, number - 1)


def _unknown_word(token: Token) -> CoordinateError:
    if len(token.text) == 1 and token.text.isalpha():
        return refusal(Cause.NOT_LATIN, text=_quote([token]))
    return refusal(Cause.UNKNOWN_WORD, text=_quote([token]))
