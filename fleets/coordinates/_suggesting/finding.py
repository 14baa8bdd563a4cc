"""Finds everything in a message that is written like a cell, and where it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from fleets._tokens import Token, plain_character, respell, tokenize
from fleets._vocabulary import ALPHABET_WORDS, ICAO_WORDS, RADIO_WORDS, ROWS
from fleets.coordinates._cell import Coordinate
from fleets.coordinates._markup import blank_markup
from fleets.coordinates._phrases import Kind, Phrase, phrases
from fleets.coordinates._shots import Reader

_LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
# A Cyrillic or Greek keyboard gives capitals that look just like the Latin ones.
_LOOK_ALIKES = dict(zip("АВСЕНКМОРТХΑΒΕΗΙΚΜΝΟΡΤΧ", "ABCEHKMOPTXABEHIKMNOPTX", strict=True))
_LOOK_ALIKE = re.compile(rf"\b[{''.join(_LOOK_ALIKES)}](?=\d)")
# Chinese, Japanese and Thai put no spaces between a cell and the words around it.
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")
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


@dataclass(frozen=True, slots=True)
class PlainMessage:
    """A message in plain characters, which remembers where each of them came from."""

    written: str
    text: str
    without_markup: str  # As long as `text`, with spaces in place of tags, links and times.
    origins: Sequence[int]

    @classmethod
    def of(cls, message: str) -> Self:
        pieces = ["\n" if char in _LINE_BREAKS else plain_character(char) for char in message]
        for pair in re.finditer("\r\n", message):
            pieces[pair.start()] = ""
        text = "".join(pieces)
        latin = _LOOK_ALIKE.sub(lambda letter: _LOOK_ALIKES[letter[0]], text)
        origins = [at for at, piece in enumerate(pieces) for _ in piece]
        return cls(message, text, blank_markup(_UNSPACED_SCRIPT.sub(" ", latin)), origins)

    def span_in_message(self, found: Found) -> tuple[int, int]:
        return self.origins[found.start], self.origins[found.end - 1] + 1


def find_cells(message: PlainMessage, size: int) -> list[Found]:
    reader = Reader(list(phrases(_tokens(message.without_markup))), size)
    found = []
    position = -1  # The first token's gap begins with a line break that is not in the text.
    for at, phrase in enumerate(reader.phrases):
        ends = {}
        for token in phrase.tokens:
            position += len(token.gap) + len(token.text)
            ends[id(token)] = position
        for tokens, cell, doubtful in _cells_in(phrase, reader.judge(at)):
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
    phrase: Phrase, is_shot: bool | None
) -> Iterator[tuple[Sequence[Token], Coordinate, bool]]:
    """The tokens of each cell in a phrase, the cell, and whether it is doubtful."""
    if phrase.kind is Kind.MISTYPED:
        for row, column in pairwise(phrase.tokens):
            if len(row.word) == 1 and row.word in ROWS and column.value:
                is_whole = column is phrase.tokens[-1] or len(phrase.tokens[-1].word) > 1
                yield (row, column), Coordinate(ROWS[row.word], column.value - 1), not is_whole
    elif phrase.names_cell and (is_shot is not False or _could_be_a_cell(phrase)):
        yield phrase.tokens, Coordinate(phrase.row, phrase.number - 1), not is_shot


def _could_be_a_cell(phrase: Phrase) -> bool:
    """Whether chatter deserves a tick box all the same: "a 2" does, and "you too" does not."""
    column = phrase.tokens[-1]
    is_row = len(phrase.word) == 1 or phrase.word in ALPHABET_WORDS
    return is_row and column.is_figures and not _PARTS_WORDS.match(column.gap)
