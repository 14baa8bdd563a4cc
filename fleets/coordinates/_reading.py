"""Reads a row and a column from tokens, for a lone coordinate and for a message alike."""

import re
from collections.abc import Sequence

from fleets._tokens import Token
from fleets._vocabulary import NUMBER_SOUNDS, ROWS, word_set
from fleets.coordinates._cell import ROW_LETTERS, Coordinate
from fleets.coordinates._errors import Cause, CoordinateError, refusal

MESSAGE_LIMIT = 10_000

# Said between the row and the column: "row E, column 4", "Echo dash four".
COLUMN_WORDS = word_set("column col number figure figures dash hyphen comma")

_LONGEST_QUOTE = 30


def check_request(text: str, size: int) -> None:
    if not 1 <= size <= len(ROW_LETTERS):
        raise ValueError(f"A grid has 1 to {len(ROW_LETTERS)} rows, not {size}.")
    if len(text) > MESSAGE_LIMIT:
        raise refusal(Cause.TOO_LONG, limit=MESSAGE_LIMIT)


def quote(tokens: Sequence[Token]) -> str:
    """The writer's own words, short enough for an error message."""
    text = tokens[0].text + "".join(token.gap + token.text for token in tokens[1:])
    text = re.sub(r"\s+", " ", text)
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:_LONGEST_QUOTE]}…”"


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


def is_sound(token: Token) -> bool:
    """Whether this is an everyday word that only sounds like a number."""
    return token.word in NUMBER_SOUNDS


def on_board(row: int, number: int, size: int, written: Sequence[Token]) -> Coordinate:
    """The cell in this row and column number, or an error that says which is off the board."""
    if row >= size:
        raise refusal(Cause.ROW_OFF_BOARD, text=quote(written), last=ROW_LETTERS[size - 1])
    if not 1 <= number <= size:
        raise refusal(Cause.COLUMN_OFF_BOARD, text=quote(written), last=size)
    return Coordinate(row, number - 1)


def unknown_word(token: Token) -> CoordinateError:
    if len(token.text) == 1 and token.text.isalpha():
        return refusal(Cause.NOT_LATIN, text=quote([token]))
    return refusal(Cause.UNKNOWN_WORD, text=quote([token]))
