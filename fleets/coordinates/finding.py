"""Finds everything in a message that is written like a cell, and where it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from fleets.coordinates import cues
from fleets.coordinates.cell import Coordinate
from fleets.coordinates.single import COLUMN_WORDS, join_digits, read_row
from fleets.words import (
    ALPHABET_WORDS,
    ICAO_WORDS,
    LETTER_SOUNDS,
    NUMBER_SOUNDS,
    RADIO_WORDS,
    ROWS,
    Token,
    respell,
    tokenize,
)

_ROW_TO_COLUMN = re.compile(r" *[-,.:/_=]? *|[ *_]*|\]?,? ?[\[(#]|\] ?")
_AFTER_A_SHOT = ALPHABET_WORDS | cues.CLOSERS
# These follow the last token, so that looking ahead needs no check of the length.
_PADDING = [Token("", "", "\n")] * 3


@dataclass(frozen=True, slots=True)
class Found:
    """Something written like a cell, at `start:end` of a message's plain text."""

    cell: Coordinate
    start: int
    end: int
    on_board: bool
    doubtful: bool  # It may be ordinary words, as "a 2" is in "a 2 day trip".


def find_cells(text: str, size: int) -> Iterator[Found]:
    tokens = [*respell(tokenize(text), RADIO_WORDS), *_PADDING]
    # The first token's gap begins with a line break that is not in the text.
    offsets = list(accumulate((len(each.gap + each.text) for each in tokens), initial=-1))
    spans = list(_spans(tokens))
    in_cells = {at for _, start, end in spans for at in range(start, end)}
    for cell, start, end in spans:
        first, last, after = tokens[start], tokens[end - 1], tokens[end]
        opens = start - 1 in in_cells or not _runs_into(tokens[start - 1], first.gap, cues.OPENERS)
        closes = end in in_cells or not _runs_into(after, after.gap, cues.CLOSERS)
        on_board = cell.row < size and 0 <= cell.column < size
        is_shot = _reads_as_a_shot(first, last, after, opens=opens, closes=closes)
        # Among chatter, "a 2" deserves a tick box all the same. "You too" and "K1ABC" do not.
        is_written = first.word not in LETTER_SOUNDS and last.word not in NUMBER_SOUNDS
        if is_shot or (on_board and is_written and (after.gap or not after.text.isupper())):
            yield Found(cell, offsets[start] + len(first.gap), offsets[end], on_board, not is_shot)


def _spans(tokens: Sequence[Token]) -> Iterator[tuple[Coordinate, int, int]]:
    """Each row with a column, and its tokens. None begins inside a word, as in "2E1ABC"."""
    end = 0
    for start in range(len(tokens) - len(_PADDING)):
        may_begin = start == end or (start > end and tokens[start].gap)
        if may_begin and (found := _row_first(tokens, start) or _column_first(tokens, start)):
            cell, end = found
            yield cell, start, end


def _row_first(tokens: Sequence[Token], start: int) -> tuple[Coordinate, int] | None:
    """A cell such as "D4", "row D column 4" or "Hotel one two", and where its tokens end."""
    if (found := read_row(tokens, start)) is None:
        return None
    row, at = found
    if tokens[at].word in COLUMN_WORDS:
        at += 1
    column, second, after = tokens[at : at + 3]
    is_torn_from_a_word = column.gap and not second.gap  # As in "be 7pm".
    if column.value is None or is_torn_from_a_word or not _ROW_TO_COLUMN.fullmatch(column.gap):
        return None
    joined = join_digits(column, second)
    if joined is not None and column.gap and _is_second_digit(tokens[start], second, after):
        return Coordinate(row, joined - 1), at + 2
    return Coordinate(row, column.value - 1), at + 1


def _column_first(tokens: Sequence[Token], start: int) -> tuple[Coordinate, int] | None:
    """A cell such as "4D"."""
    column, row, after = tokens[start : start + 3]
    if column.value and not row.gap and after.gap and len(row.word) == 1 and row.word in ROWS:
        return Coordinate(ROWS[row.word], column.value - 1), start + 2
    return None


def _is_second_digit(row: Token, digit: Token, after: Token) -> bool:
    """Whether a number after a column is not just the next word, or the next item's number."""
    next_word = "" if after.gap.strip(" ") else after.word
    if not after.gap or next_word in cues.UNITS:
        return False
    if digit.is_figures and digit.value:
        return len(row.word) > 1 and after.gap.strip(" ") not in (".", ")", ":")
    return digit.word not in NUMBER_SOUNDS or not next_word or next_word in _AFTER_A_SHOT


def _runs_into(neighbour: Token, gap: str, harmless: frozenset[str]) -> bool:
    """Whether a word joins the cell beside it into ordinary prose."""
    is_close = gap == "-" or not gap.strip(" ")
    is_word = neighbour.value is None or neighbour.word in NUMBER_SOUNDS
    return is_close and is_word and neighbour.word not in harmless


def _reads_as_a_shot(first: Token, last: Token, after: Token, *, opens: bool, closes: bool) -> bool:
    """The more a cell looks like ordinary words, the further it must stand from other words."""
    is_letter = len(first.word) == 1 and first.word not in cues.ONE_LETTER_WORDS
    if first.is_figures:  # "2d" may be two days.
        return opens and closes
    if not last.gap:  # "K1ABC" is a call sign, and "be4" is a word.
        return (closes or bool(after.gap)) and first.word not in LETTER_SOUNDS
    if last.word in NUMBER_SOUNDS:  # Dictation gives "Baker to", but "you too" is no shot.
        return opens and closes and (is_letter or first.word in ALPHABET_WORDS)
    if is_letter or first.word in ICAO_WORDS:
        return closes or (after.word not in cues.UNITS and (is_letter or opens))
    return closes and (opens or first.text.isupper()) and first.word != "are"
