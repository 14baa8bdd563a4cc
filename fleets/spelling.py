"""The words to say on the air for letters, numbers, codes and call signs."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import groupby
from types import MappingProxyType

_ICAO = """
    Alfa Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliett Kilo Lima Mike November Oscar
    Papa Quebec Romeo Sierra Tango Uniform Victor Whiskey X-ray Yankee Zulu
"""
_BELOW_TWENTY = """
    Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen
    Sixteen Seventeen Eighteen Nineteen
"""
_TENS = "Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety"
_SIGNS = {"/": "Stroke", "-": "Dash", ".": "Dot", "_": "Underscore"}
_SILENT = str.maketrans("", "", "'’,()")
# Radio amateurs write the zero in a call sign with a slash.
_SLASHED_ZERO = re.compile(r"(?:(?<=\b[AKNW])|(?<=\b[A-Z]{2}))Ø(?=[A-Z]{1,3}\b)")

LETTER_WORDS: Mapping[str, str] = MappingProxyType({word[0]: word for word in _ICAO.split()})


def number_word(number: int) -> str:
    """Say a number from 0 to 99: 21 is "Twenty-One"."""
    if number < 20:
        return _BELOW_TWENTY.split()[number]
    tens, units = divmod(number, 10)
    word = _TENS.split()[tens - 2]
    return f"{word}-{number_word(units)}" if units else word


def spell(text: str) -> str:
    """Spell out a code, seed or call sign: "K1ABC" is "Kilo One Alfa Bravo Charlie".

    Accents are dropped. Runs of other scripts, which have no agreed words, stay as written.
    """
    words: list[str] = []
    text = unicodedata.normalize("NFKC", text).translate(_SILENT)
    for chunk in _SLASHED_ZERO.sub("0", text).split():
        for unspeakable, run in groupby(chunk, key=lambda character: not _word_for(character)):
            part = "".join(run)
            words.extend([part] if unspeakable else map(_word_for, part))
    return " ".join(words)


def _word_for(character: str) -> str:
    if character in "Øø":
        return LETTER_WORDS["O"]
    if character.isdecimal():
        return number_word(int(character))
    base = unicodedata.normalize("NFD", character)[0].upper()
    return LETTER_WORDS.get(base) or _SIGNS.get(character, "")
