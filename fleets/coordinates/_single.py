"""Reads text that should be one coordinate and nothing else."""

from collections.abc import Sequence

from fleets._tokens import Token, plain, tokenize
from fleets._vocabulary import ROWS
from fleets.coordinates._cell import Coordinate, CoordinateError
from fleets.coordinates._reading import (
    COLUMN_WORDS,
    check_request,
    join_digits,
    on_board,
    quote,
    read_row,
    unknown_word,
)

_FILLERS = COLUMN_WORDS | {"row", "letter", "call", "calling"}


def parse_coordinate(text: str, size: int = 10) -> Coordinate:
    """Read one coordinate, typed ("E4"), spoken ("Echo Four") or dictated ("echo for")."""
    check_request(text, size)
    written = tokenize(plain(text))
    tokens = [token for token in written if token.word not in _FILLERS]
    if not tokens:
        raise CoordinateError("Give a row letter and a column number, such as E4 or Echo Four.")
    row, column = _split(tokens)
    if row is None:
        raise CoordinateError(f"{quote(written)} has no row: give a letter too, as in E4.")
    if not column:
        raise CoordinateError(f"{quote(written)} has no column: give a number too, as in E4.")
    return on_board(row, _number(column, written), size, written)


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
            raise unknown_word(token)
    if any(token.value is None for token in rest):
        raise CoordinateError(
            f"{quote(tokens)} is not one row and one column: give a single coordinate, such as E4."
        )
    return row, rest


def _number(column: Sequence[Token], written: Sequence[Token]) -> int:
    number = column[0].value if len(column) == 1 else None
    if len(column) == 2:
        number = join_digits(*column)
    if number is None:
        raise CoordinateError(f"{quote(written)} has more than one number: give a single column.")
    return number
