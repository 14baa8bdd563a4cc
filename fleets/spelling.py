"""The words to say on the air for letters, numbers, codes and call signs."""

import re
import unicodedata
from collections.abc import Mapping
from functools import partial
from itertools import groupby
from types import MappingProxyType

_ICAO = """
    Alfa Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliett Kilo Lima Mike November Oscar
    Papa Quebec Romeo Sierra Tango Uniform Victor Whiskey X-ray Yankee Zulu
"""
_ENGLISH_BELOW_TWENTY = """
    Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen
    Sixteen Seventeen Eighteen Nineteen
"""
_ENGLISH_TENS = "Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety"
# Up to the widest grid. On the air German says "zwo", since "zwei" is misheard as "drei".
_NUMBERS = {
    "es": """
        cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince
        dieciséis diecisiete dieciocho diecinueve veinte veintiuno veintidós veintitrés
        veinticuatro veinticinco veintiséis
    """,
    "de": """
        null eins zwo drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn
        fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig einundzwanzig zweiundzwanzig
        dreiundzwanzig vierundzwanzig fünfundzwanzig sechsundzwanzig
    """,
}
_SIGNS = {
    "en": {"/": "Stroke", "-": "Dash", ".": "Dot", "_": "Underscore"},
    "es": {"/": "barra", "-": "guion", ".": "punto", "_": "guion bajo"},
    "de": {"/": "Schrägstrich", "-": "Bindestrich", ".": "Punkt", "_": "Unterstrich"},
}
_TIDIED = str.maketrans("∅⌀", "00", "'’,()\N{COMBINING LONG SOLIDUS OVERLAY}")
# Radio amateurs write a zero with a slash, but in "Søren" the same character is a letter.
_WORD_WITH_SLASHED_ZERO = re.compile(
    r"""\b(?:
      (?:[ABFGIKMNRW]|[A-Z]{2})[Øø][A-Z]{1,4}         # a call sign in capitals
    | (?:[gkmnwW]|[aknw][a-z]|dl|ea|ve|vk)ø[a-z]{1,3}  # the commonest ones, in small letters
    | (?=\w*\d)\w+                                     # any word that has a digit too
    )\b""",
    re.X,
)

LETTER_WORDS: Mapping[str, str] = MappingProxyType({word[0]: word for word in _ICAO.split()})


def number_word(number: int, language: str = "en") -> str:
    """Say a number: 21 is "Twenty-One". English goes up to 99, and the others up to 26.

    A language that has no words here gets the English ones.
    """
    if language in _NUMBERS:
        return _NUMBERS[language].split()[number]
    if number < 20:
        return _ENGLISH_BELOW_TWENTY.split()[number]
    tens, units = divmod(number, 10)
    word = _ENGLISH_TENS.split()[tens - 2]
    return f"{word}-{number_word(units)}" if units else word


def spell(text: str, language: str = "en") -> str:
    """Spell out a code, seed or call sign: "K1ABC" is "Kilo One Alfa Bravo Charlie".

    Letters keep their international words in every language, and accents are dropped. Runs of
    other scripts, which have no agreed words, stay as written.
    """
    words: list[str] = []
    text = unicodedata.normalize("NFKC", text).translate(_TIDIED)
    text = _WORD_WITH_SLASHED_ZERO.sub(lambda word: re.sub("[Øø]", "0", word[0]), text)
    word_for = partial(_word_for, language=language)
    for chunk in text.split():
        for unspeakable, run in groupby(chunk, key=lambda character: not word_for(character)):
            part = "".join(run)
            words.extend([part] if unspeakable else map(word_for, part))
    return " ".join(words)


def _word_for(character: str, language: str) -> str:
    if character in "Øø":
        return LETTER_WORDS["O"]
    if character.isdecimal():
        return number_word(int(character), language)
    base = unicodedata.normalize("NFD", character)[0].upper()
    return LETTER_WORDS.get(base) or _SIGNS.get(language, _SIGNS["en"]).get(character, "")
