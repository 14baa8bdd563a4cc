"""One cell of a grid."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Self

from fleets.spelling import LETTER_WORDS, number_word

ROW_LETTERS = ascii_uppercase


@dataclass(frozen=True, order=True, slots=True)
class Coordinate:
    """A cell. Both parts count from 0, so E4 is ``Coordinate(4, 3)``."""

    row: int
    column: int

    def __str__(self) -> str:
        return f"{ROW_LETTERS[self.row]}{self.column + 1}"

    @property
    def spoken(self) -> str:
        """The words to say on the air: "Echo Four"."""
        return self.spoken_in("en")

    def spoken_in(self, language: str) -> str:
        """The international word for the row, and the number in a language: "Echo cuatro"."""
        return f"{LETTER_WORDS[ROW_LETTERS[self.row]]} {number_word(self.column + 1, language)}"

    def index(self, size: int = 10) -> int:
        """The cell's place when a grid of this size is read row by row."""
        return self.row * size + self.column

    @classmethod
    def from_index(cls, index: int, size: int = 10) -> Self:
        return cls(*divmod(index, size))
