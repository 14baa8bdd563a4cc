"""Players' names: what is allowed, and which ones count as the same (R3, R15)."""

import re
import unicodedata

from common.errors import Refused
from common.text import clean_line

NAME_LIMIT = 40
FOLDED_LIMIT = 200

# Marks that only decorate a letter. The vowel signs of Indic scripts and Thai spell different
# names, so they stay.
_ACCENTS = re.compile(
    "[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f\U000e0100-\U000e01ef]"
)
# Letters whose accent Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"}
)
_EMAIL_ADDRESS = re.compile(r"\w ?@ ?[\w-]+\.\w")
_PHONE_NUMBER = re.compile(r"\d(?:[\s().\-/‐-―]{0,3}\d){6}")


def fold_name(name: str) -> str:
    """The form in which names are compared: no case, width, accents, spaces or punctuation."""
    start = name[:FOLDED_LIMIT]  # No name is longer, and normalising can be slow.
    lower = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", start).casefold())
    plain = _ACCENTS.sub("", lower).translate(_PLAIN_LETTERS)
    return "".join(char for char in plain if _spells(char))[:FOLDED_LIMIT]


def clean_name(text: str) -> str:
    """The name as it is stored and shown. Raises `Refused` with the reason."""
    name = clean_line(text)
    if not name:
        raise Refused("Give a radio name or nickname.")
    if len(name) > NAME_LIMIT:
        raise Refused(f"A name has {NAME_LIMIT} characters at most, and this one has {len(name)}.")
    if not fold_name(name):
        raise Refused("A name needs at least one letter or digit.")
    narrow = unicodedata.normalize("NFKC", name)
    if _EMAIL_ADDRESS.search(narrow):
        raise Refused("That looks like an e-mail address. Names are public, so use a nickname.")
    if _PHONE_NUMBER.search(narrow):
        raise Refused("That looks like a phone number. Names are public, so use a nickname.")
    return name


def _spells(char: str) -> bool:
    category = unicodedata.category(char)
    return category[0] in "LMN" or category == "So"
