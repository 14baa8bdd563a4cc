"""Groups a message's tokens into phrases: possible shots, numbers and plain words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from fleets._tokens import Token
from fleets._vocabulary import ALPHABET_WORDS, LETTER_SOUNDS, ROWS
from fleets.coordinates._cell import ROW_LETTERS
from fleets.coordinates._prose import CLOSERS, LABELS, RESULTS, UNITS
from fleets.coordinates._reading import (
    COLUMN_WORDS,
    is_sound,
    join_digits,
    read_row,
)

_ROW_TO_COLUMN = re.compile(r" *[-,.:/_=]? *|[ *_]*|\]?,? ?[\[(#]|\] ?")
_AFTER_A_SHOT = ALPHABET_WORDS | CLOSERS
_CALL_SIGN = re.compile(r"(?:[a-z]{1,2}|\d[a-z])\d([a-z]{2,4})")


class Kind(Enum):
    TYPED = auto()  # "D4"
    REVERSED = auto()  # "4D"
    SPACED = auto()  # "D 4" and "Delta four", but also "a 2" and "you too"
    MISTYPED = auto()  # "HH12" and "D4and"
    NUMBER = auto()
    WORD = auto()


@dataclass(frozen=True, slots=True)
class Phrase:
    kind: Kind
    tokens: Sequence[Token]
    row: int = 0
    number: int = 0

    @property
    def gap(self) -> str:
        return self.tokens[0].gap

    @property
    def word(self) -> str:
        return self.tokens[0].word

    @property
    def names_cell(self) -> bool:
        return self.kind in (Kind.TYPED, Kind.REVERSED, Kind.SPACED)


def phrases(tokens: Sequence[Token]) -> Iterator[Phrase]:
    position = 0
    while position < len(tokens):
        end = _end_of_run(tokens, position)
        if end > position + 1:
            yield from _run_together(tokens[position:end])
        elif spaced := _spaced(tokens, position):
            yield spaced
            end = position + len(spaced.tokens)
        elif (value := tokens[position].value) is not None and not is_sound(tokens[position]):
            yield Phrase(Kind.NUMBER, tokens[position:end], number=value)
        else:
            yield Phrase(Kind.WORD, tokens[position:end])
        position = end


def _end_of_run(tokens: Sequence[Token], start: int) -> int:
    end = start + 1
    while end < len(tokens) and not tokens[end].gap:
        end += 1
    return end


def _run_together(run: Sequence[Token]) -> Iterator[Phrase]:
    """Letters and figures with nothing between them: "D4", "A1B2", "4D", "7pm" or a call sign."""
    first, second = run[0], run[1]
    if len(run) % 2 == 0 and all(_is_row(token) for token in run[::2]):
        for row, column in zip(run[::2], run[1::2], strict=True):
            yield Phrase(Kind.TYPED, (row, column), ROWS[row.word], column.value or 0)
    elif len(run) == 2 and first.is_figures and _is_row(second):
        yield Phrase(Kind.REVERSED, run, ROWS[second.word], first.value or 0)
    elif _is_chatter(run):
        yield Phrase(Kind.WORD, run)
    else:
        yield Phrase(Kind.MISTYPED, run)


def _is_row(token: Token) -> bool:
    return token.word in ROWS and token.word not in LETTER_SOUNDS


def _is_chatter(run: Sequence[Token]) -> bool:
    first, last = run[0], run[-1]
    if len(run) == 2 and first.is_figures:
        return len(last.word) > 1
    if len(run) == 2:
        too_big = (last.value or 0) > len(ROW_LETTERS)
        return first.word in LABELS or (len(first.word) > 2 and too_big)
    text = "".join(token.text for token in run)
    call_sign = _CALL_SIGN.fullmatch(text.lower())
    if call_sign is None or call_sign[1] in CLOSERS | RESULTS | {"or", "to"}:
        return False
    return text.isupper() or text.islower()


def _spaced(tokens: Sequence[Token], start: int) -> Phrase | None:
    """A row, then something that can be read as its column."""
    found = read_row(tokens, start)
    if found is None:
        return None
    row, at = found
    if at < len(tokens) and tokens[at].word in COLUMN_WORDS:
        at += 1
    if at == len(tokens) or (number := tokens[at].value) is None or not _stands_alone(tokens, at):
        return None
    if not _ROW_TO_COLUMN.fullmatch(tokens[at].gap):
        return None
    if (joined := _second_digit(tokens, at, tokens[start])) is not None:
        number, at = joined, at + 1
    return Phrase(Kind.SPACED, tokens[start : at + 1], row, number)


def _stands_alone(tokens: Sequence[Token], at: int) -> bool:
    return at + 1 == len(tokens) or bool(tokens[at + 1].gap)


def _second_digit(tokens: Sequence[Token], at: int, row: Token) -> int | None:
    """The column, if it is given digit by digit and the second token is not just the next word."""
    if at + 1 == len(tokens) or not _stands_alone(tokens, at + 1):
        return None
    second = tokens[at + 1]
    after = tokens[at + 2] if at + 2 < len(tokens) else None
    runs_on = after.word if after and not after.gap.strip(" ") else None
    if runs_on in UNITS or (runs_on and is_sound(second) and runs_on not in _AFTER_A_SHOT):
        return None
    if second.is_figures and second.value:
        numbers_a_list = after is not None and after.gap.strip(" ") in (".", ")", ":")
        if len(row.word) == 1 or numbers_a_list:
            return None
    return join_digits(tokens[at], second)
