"""The words that people and their phones' dictation use, and cutting text into such words."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from fleets.spelling import LETTER_WORDS, number_word

# Each of these words stands for its own first letter.
_ALPHABETS = {
    "common spellings of ICAO": "alpha charly charley fox juliet juliette julliet whisky xray",
    "ICAO as dictation hears it": "eco ecko ekko gulf keelo leema mic poppa siera viktor yanky",
    "Able Baker": """
        able abel baker dog easy george how item jig king love nan oboe peter queen roger sugar
        tare uncle william yoke zebra
    """,
    "RAF and Royal Navy": """
        ace ack apple apples beer butter don duff edward freddie freddy harry ink johnnie johnny
        london monkey nuts orange pip pudding queenie robert toc tommy vic vinegar willie xerxes
        yellow yorker
    """,
    "police and telegraph": """
        adam boy charles chicago david denver frank henry ida john lincoln mary nancy newyork nora
        ocean paul sam thomas tom union young
    """,
    "ITU place names": """
        amsterdam baltimore casablanca danemark denmark edison florida gallipoli havana italia
        jerusalem kilogram kilogramme liverpool madagascar oslo paris roma santiago tripoli upsala
        uppsala valencia washington xanthippe xantippe yokohama zurich
    """,
    "amateur radio": """
        america argentina boston brazil canada england finland france germany guatemala hawaii
        holland honolulu italy japan kentucky kilowatt luxembourg mexico nicaragua norway ontario
        pacific portugal radio spain sweden texas tokyo united uruguay venezuela victoria
        yesterday zanzibar
    """,
}

# The names of the letters, as dictation writes them. Many are everyday words too.
LETTER_SOUNDS = {
    sound: letter
    for letter, sounds in {
        "a": "ay",
        "b": "be bee",
        "c": "cee sea see",
        "d": "dee",
        "e": "ee",
        "f": "ef eff",
        "g": "gee",
        "h": "aitch haitch",
        "i": "eye",
        "j": "jay",
        "k": "kay",
        "l": "el ell",
        "m": "em",
        "n": "en",
        "o": "oh owe",
        "p": "pea pee",
        "q": "cue queue",
        "r": "ar are",
        "s": "es ess",
        "t": "tea tee",
        "u": "you",
        "v": "vee",
        "x": "ex",
        "y": "why",
        "z": "zed zee",
    }.items()
    for sound in sounds.split()
}

_ITU_FIGURES = """
    nadazero unaone bissotwo terrathree kartefour pantafive soxisix setteseven oktoeight novenine
"""

# Everyday words that dictation writes for a number.
NUMBER_SOUNDS = {
    "oh": 0,
    "won": 1,
    "to": 2,
    "too": 2,
    "tree": 3,
    "free": 3,
    "for": 4,
    "fore": 4,
    "sicks": 6,
    "ate": 8,
    "nein": 9,
}

NUMBERS = (
    {number_word(number).lower().replace("-", ""): number for number in range(100)}
    | {word: number for number, word in enumerate(_ITU_FIGURES.split())}
    | {"nought": 0, "wun": 1, "fower": 4, "fife": 5, "fiver": 5, "ait": 8, "niner": 9}
    | NUMBER_SOUNDS
)

# How radio manuals print the pronunciations, with the hyphens taken out.
_PRONOUNCED = {
    "alfa": "alfah",
    "bravo": "brahvoh brahvo",
    "charlie": "charlee sharlee",
    "delta": "delltah deltah",
    "echo": "eckoh ekoh",
    "foxtrot": "fokstrot",
    "hotel": "hohtell hohtel hotell",
    "india": "indeeah",
    "juliett": "jewleeett jewleeet",
    "kilo": "keyloh",
    "lima": "leemah",
    "oscar": "osscah osscar",
    "papa": "pahpah",
    "quebec": "kehbeck",
    "romeo": "rowmeoh",
    "sierra": "seeairrah seeairah",
    "tango": "tanggo",
    "uniform": "youneeform ooneeform",
    "victor": "viktah",
    "whiskey": "wisskey",
    "xray": "ecksray",
    "yankee": "yangkey",
    "zulu": "zooloo",
    "zero": "zeero zeeroh nahdahzayroh",
    "one": "oonahwun",
    "two": "beessohtoo",
    "three": "thuhree tayrahtree",
    "four": "kartayfower",
    "five": "fiyiv pantahfive",
    "six": "sokseesix",
    "seven": "sevven saytayseven",
    "eight": "oktohait",
    "nine": "novayniner",
}
# The German spelling alphabet, Spanish letters, and both languages' row and column. Spanish "de" is
# left out, since "DE4" is more often a slip of the finger.
_FOREIGN_WORDS = {
    "a": "anton",
    "b": "berta",
    "c": "cäsar caesar",
    "d": "dora",
    "e": "emil",
    "f": "efe friedrich",
    "g": "gustav",
    "h": "hache heinrich",
    "j": "jota julieta julius",
    "row": "fila reihe zeile",
    "column": "columna spalte",
}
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


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ICAO_WORDS = frozenset(word.lower().replace("-", "") for word in LETTER_WORDS.values()) | word_set(
    _ALPHABETS["common spellings of ICAO"]
)
ALPHABET_WORDS = ICAO_WORDS | word_set(" ".join(_ALPHABETS.values()))

ROWS = {word: ascii_lowercase.index(word[0]) for word in (*ascii_lowercase, *ALPHABET_WORDS)} | {
    sound: ascii_lowercase.index(letter) for sound, letter in LETTER_SOUNDS.items()
}

# Words that are often written in two parts.
COMPOUNDS = word_set("xray foxtrot newyork")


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


def _meanings(spellings: dict[str, str]) -> dict[str, str]:
    return {each: word for word, text in spellings.items() for each in text.split()}


def _ways_to_type(word: str) -> set[str]:
    """With its accents, without them, and as German is typed where there are no umlauts."""
    bare = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
    return {word, bare, word.replace("ü", "ue").replace("ö", "oe")}


# The words of the international alphabet and the numbers, however they are pronounced or
# translated, each with the word in ROWS or NUMBERS that it means.
RADIO_WORDS = (
    {word: word for word in (*ICAO_WORDS, *NUMBERS)}
    | _meanings(_PRONOUNCED)
    | {
        typed: number_word(number).lower().replace("-", "")
        for language in ("es", "de")
        for number in range(27)
        for typed in _ways_to_type(number_word(number, language))
    }
    | {"zwei": "two"}
)
RESPELLINGS = {word: word for word in ALPHABET_WORDS} | RADIO_WORDS | _meanings(_FOREIGN_WORDS)
