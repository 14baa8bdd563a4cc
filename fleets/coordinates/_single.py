"""Reads text that should be one coordinate and nothing else."""

from collections.abc import Sequence

from fleets._tokens import Token, plain, respell, tokenize
from fleets._vocabulary import RESPELLINGS, ROWS
from fleets.coordinates._cell import Coordinate
from fleets.coordinates._errors import Cause, CoordinateError, refusal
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


def _read(written: Sequence[Token], size: int) -> Coordinate:
    tokens = [token for token in written if token.word not in _FILLERS]
    if not tokens:
        raise refusal(Cause.EMPTY)
    row, column = _split(tokens)
    if row is None:
        raise refusal(Cause.NO_ROW, text=quote(written))
    if not column:
        raise refusal(Cause.NO_COLUMN, text=quote(written))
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
        raise refusal(Cause.SEVERAL_CELLS, text=quote(tokens))
    return row, rest


def _number(column: Sequence[Token], written: Sequence[Token]) -> int:
    number = column[0].value if len(column) == 1 else None
    if len(column) == 2:
        number = join_digits(*column)
    if number is None:
        raise refusal(Cause.SEVERAL_NUMBERS, text=quote(written))
    return number
