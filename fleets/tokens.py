"""Cuts text into words and figures, each remembering what came before it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fleets.vocabulary import COMPOUNDS, NUMBERS

_TOKEN = re.compile(r"\d+|[^\W\d_]+(?:'(?![^\W\d_]\d)[^\W\d_]+)*")
_LONGEST_NUMBER = 9
_MOST_SYLLABLES = 4
_BETWEEN_SYLLABLES = ("-", " ", "·", " - ")


@dataclass(frozen=True, slots=True)
class Token:
    """A run of letters or of figures."""

    text: str
    word: str  # The text in lower case, or the English word that `respell` found it to mean.
    gap: str  # The spaces and punctuation before it.

    @property
    def is_figures(self) -> bool:
        return self.text.isdecimal()

    @property
    def value(self) -> int | None:
        """The number that it stands for, in figures or in words."""
        if not self.is_figures:
            return NUMBERS.get(self.word)
        # int() refuses thousands of digits, and every use needs only to see that it is too big.
        return int(self.text) if len(self.text) <= _LONGEST_NUMBER else 10**_LONGEST_NUMBER


def plain(text: str) -> str:
    """Text with one kind of space, line break, dash, apostrophe, letter width and digit."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    return "\n".join("".join(map(plain_character, line)) for line in lines)


def tokenize(text: str) -> list[Token]:
    """The tokens of text that `plain` has been over. The first has a line break before it."""
    tokens: list[Token] = []
    text, position = f"\n{text}", 0
    for match in _TOKEN.finditer(text):
        token = Token(match[0], match[0].lower(), text[position : match.start()])
        position = match.end()
        if tokens and token.gap in (" ", "-") and tokens[-1].word + token.word in COMPOUNDS:
            first = tokens.pop()
            token = Token(first.text + token.gap + token.text, first.word + token.word, first.gap)
        tokens.append(token)
    return tokens


def respell(tokens: Sequence[Token], words: Mapping[str, str]) -> list[Token]:
    """Give tokens the meaning that `words` has for them, alone or as syllables: "fow-er"."""
    respelled, start = [], 0
    while start < len(tokens):
        token, length = tokens[start], 1
        text, joined = "", ""
        for count, part in enumerate(tokens[start : start + _MOST_SYLLABLES], 1):
            if count > 1 and part.gap not in _BETWEEN_SYLLABLES:
                break
            if count > 1 and " " in part.gap and 1 in (len(part.word), len(text)):
                break  # A letter that stands apart is a row: "for E4" does not hold "fore".
            text += part.gap + part.text if text else part.text
            joined += part.word
            if joined in words:
                token, length = Token(text, words[joined], tokens[start].gap), count
        respelled.append(token)
        start += length
    return respelled


def plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cf", "Mn", "Me"):
        return ""
    if category in ("Cc", "Cs", "Zs"):
        return " "
    if category == "Pd" or character == "−":
        return "-"
    if category == "Nd":
        return str(int(character))
    if character in "’ʼ":
        return "'"
    if category == "No":  # Folding superscripts and fractions would turn A1² into A12.
        return "•" if "①" <= character <= "⒛" else character
    return unicodedata.normalize("NFKC", character)
