"""The words that people, and their phones' dictation, use for letters and numbers."""

import unicodedata
from string import ascii_lowercase

from fleets.spelling import LETTER_WORDS, number_word


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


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

ICAO_WORDS = frozenset(word.lower().replace("-", "") for word in LETTER_WORDS.values()) | word_set(
    _ALPHABETS["common spellings of ICAO"]
)
ALPHABET_WORDS = ICAO_WORDS | word_set(" ".join(_ALPHABETS.values()))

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

ROWS = {word: ascii_lowercase.index(word[0]) for word in (*ascii_lowercase, *ALPHABET_WORDS)} | {
    sound: ascii_lowercase.index(letter) for sound, letter in LETTER_SOUNDS.items()
}

# Words that are often written in two parts.
COMPOUNDS = word_set("xray foxtrot newyork")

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
