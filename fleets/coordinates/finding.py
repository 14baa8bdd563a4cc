"""Finds everything in a message that is written like a cell, and where it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from fleets.coordinates import cues
from fleets.coordinates.cell import ROW_LETTERS, Coordinate
from fleets.coordinates.markup import PlainMessage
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
    word_set,
)

_ROW_TO_COLUMN = re.compile(r" *[-,.:/_=]? *|[ *_]*|\]?,? ?[\[(#]|\] ?")
_AFTER_A_SHOT = ALPHABET_WORDS | cues.CLOSERS
_CALL_SIGN = re.compile(r"(?:[a-z]{1,2}|\d[a-z])\d([a-z]{2,4})")
# As in "Time for plan B: 4 shots".
_PARTS_WORDS = re.compile(r"[,.:] ")


@dataclass(frozen=True, slots=True)
class Found:
    """Something written like a cell, at `start:end` of a message's plain text."""

    cell: Coordinate
    start: int
    end: int
    on_board: bool
    doubtful: bool  # It may be ordinary words, as "a 2" is in "a 2 day trip".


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


def find_cells(message: PlainMessage, size: int) -> list[Found]:
    phrases = list(_phrases(_tokens(message.without_markup)))
    found = []
    position = -1  # The first token's gap begins with a line break that is not in the text.
    for at, phrase in enumerate(phrases):
        ends = {}
        for token in phrase.tokens:
            position += len(token.gap) + len(token.text)
            ends[id(token)] = position
        for tokens, cell, doubtful in _cells_in(phrases, at):
            on_board = cell.row < size and 0 <= cell.column < size
            start = ends[id(tokens[0])] - len(tokens[0].text)
            if on_board or not doubtful:
                found.append(Found(cell, start, ends[id(tokens[-1])], on_board, doubtful))
    return found


def _tokens(text: str) -> list[Token]:
    """A Spanish or German number counts only after a row's word: "once" is English too."""
    tokens: list[Token] = []
    for token in respell(tokenize(text), RADIO_WORDS):
        follows_row = bool(tokens) and tokens[-1].word in ICAO_WORDS
        keeps_meaning = follows_row or token.word in ICAO_WORDS
        is_one_word = token.text.isalpha()
        word = token.text.lower() if is_one_word and not keeps_meaning else token.word
        tokens.append(Token(token.text, word, token.gap))
    return tokens


def _cells_in(
    phrases: Sequence[Phrase], at: int
) -> Iterator[tuple[Sequence[Token], Coordinate, bool]]:
    """The tokens of each cell in a phrase, the cell, and whether it is doubtful."""
    phrase = phrases[at]
    if phrase.kind is Kind.MISTYPED:
        for row, column in pairwise(phrase.tokens):
            if len(row.word) == 1 and row.word in ROWS and column.value:
                is_whole = column is phrase.tokens[-1] or len(phrase.tokens[-1].word) > 1
                yield (row, column), Coordinate(ROWS[row.word], column.value - 1), not is_whole
    elif phrase.kind not in (Kind.NUMBER, Kind.WORD):
        is_shot = _reads_as_a_shot(phrases, at)
        if is_shot or _could_be_a_cell(phrase):
            yield phrase.tokens, Coordinate(phrase.row, phrase.number - 1), not is_shot


def _reads_as_a_shot(phrases: Sequence[Phrase], at: int) -> bool:
    """The more a cell looks like ordinary words, the further it must stand from other words."""
    phrase, row, column = phrases[at], phrases[at].word, phrases[at].tokens[-1]
    if phrase.kind is Kind.TYPED:
        return True
    after = phrases[at + 1] if at + 1 < len(phrases) else None
    opens = at == 0 or not _runs_into(phrases[at - 1], phrase.gap, cues.OPENERS)
    closes = after is None or not _runs_into(after, after.gap, cues.CLOSERS)
    if phrase.kind is Kind.REVERSED:  # Among shots written letter first, "2d" is two days.
        is_odd = any(other.kind is Kind.TYPED for other in phrases[max(at - 2, 0) : at + 3])
        return opens and closes and (column.text.isupper() or not is_odd)
    if column.word in NUMBER_SOUNDS:  # Dictation gives "Baker to", but "you too" is no shot.
        is_row = row in ALPHABET_WORDS or (len(row) == 1 and row not in cues.ONE_LETTER_WORDS)
        return opens and closes and is_row
    if len(row) == 1 and row not in cues.ONE_LETTER_WORDS:
        return opens or after is None or after.word not in cues.UNITS
    if row in ICAO_WORDS:
        return closes or (opens and after is not None and after.word == "for")
    is_capital = len(row) == 1 and phrase.tokens[0].text.isupper() and column.is_figures
    return closes and (opens or is_capital) and row != "are"


def _runs_into(neighbour: Phrase, gap: str, harmless: frozenset[str]) -> bool:
    """Whether a word joins the phrase beside it into ordinary prose."""
    is_close = gap == "-" or not gap.strip(" ")
    return is_close and neighbour.kind is Kind.WORD and neighbour.word not in harmless


def _could_be_a_cell(phrase: Phrase) -> bool:
    """Whether chatter deserves a tick box all the same: "a 2" does, and "you too" does not."""
    column = phrase.tokens[-1]
    if phrase.kind is Kind.REVERSED or phrase.word in ICAO_WORDS:
        return column.word not in ("for", "to")
    is_row = len(phrase.word) == 1 or phrase.word in ALPHABET_WORDS
    return is_row and column.is_figures and not _PARTS_WORDS.match(column.gap)


def _phrases(tokens: Sequence[Token]) -> Iterator[Phrase]:
    position = 0
    while position < len(tokens):
        end = _end_of_run(tokens, position)
        if end > position + 1:
            yield from _run_together(tokens[position:end])
        elif spaced := _spaced(tokens, position):
            yield spaced
            end = position + len(spaced.tokens)
        elif tokens[position].value is not None and tokens[position].word not in NUMBER_SOUNDS:
            yield Phrase(Kind.NUMBER, tokens[position:end])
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
        return first.word in cues.LABELS or (len(first.word) > 2 and too_big)
    text = "".join(token.text for token in run)
    call_sign = _CALL_SIGN.fullmatch(text.lower())
    if call_sign is None or call_sign[1] in cues.CLOSERS | word_set(
        "or to hit hits miss was were sunk sank"
    ):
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
    if runs_on in cues.UNITS or (
        runs_on and second.word in NUMBER_SOUNDS and runs_on not in _AFTER_A_SHOT
    ):
        return None
    if second.is_figures and second.value:
        numbers_a_list = after is not None and after.gap.strip(" ") in (".", ")", ":")
        if len(row.word) == 1 or numbers_a_list:
            return None
    return join_digits(tokens[at], second)
