"""Players' names: what is allowed, and which ones count as the same (R3, R15)."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from enum import StrEnum, auto
from typing import TypeVar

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
# The Danish letter, the empty set and the diameter sign all get typed for a slashed zero.
_SLASHED_ZEROS = str.maketrans(dict.fromkeys("Øø∅⌀", "0"))

# With spaces round the @ it may be a place ("Bob @ St.Louis"), so then only a usual ending counts.
_EMAIL_ADDRESS = re.compile(
    r"\w@(?:[\w-]+\.)+[^\W\d_]{2}|\w ?@ ?(?:[\w-]+\.)+(?:com|org|net|edu|gov|co\.uk)\b"
)
_BETWEEN_DIGITS = r"[\s().\-/‐-―]{0,3}"
_INTERNATIONAL_NUMBER = re.compile(rf"\+(?:{_BETWEEN_DIGITS}\d){{6}}")
_TEN_DIGITS = re.compile(rf"\d(?:{_BETWEEN_DIGITS}\d){{9,}}")
_FREQUENCY = re.compile(r"(?<![\d.])[1-9]\d{0,3}\.\d{1,5}(?!\.?\d)")
_DIGITS_OF_A_CALL_SIGN = re.compile(r"(?<=[A-Za-z])\d\d?(?!\d)|(?<!\d)\d(?=[A-Za-z])")
_YEAR_OR_RADIO_ID = re.compile(r"(?:19|20)\d\d|[1-9]\d{6,8}")

_Named = TypeVar("_Named")


class NameFault(StrEnum):
    EMPTY = auto()
    TOO_LONG = auto()
    NO_LETTER = auto()
    EMAIL_ADDRESS = auto()
    PHONE_NUMBER = auto()


def fault_in(name: str) -> NameFault | None:
    """Why a name, which `clean_line` has been over, cannot be used. None if it can."""
    if not name:
        return NameFault.EMPTY
    if len(name) > NAME_LIMIT:
        return NameFault.TOO_LONG
    if not exact_fold(name):
        return NameFault.NO_LETTER
    narrow = unicodedata.normalize("NFKC", name)
    if _EMAIL_ADDRESS.search(narrow):
        return NameFault.EMAIL_ADDRESS
    return NameFault.PHONE_NUMBER if _has_phone_number(narrow) else None


def fold_name(name: str) -> str:
    """The form in which names are compared and searched.

    It has no case, width, accents, spaces or punctuation, and every zero is the letter o.
    """
    return exact_fold(name[:FOLDED_LIMIT].translate(_SLASHED_ZEROS)).replace("0", "o")


def exact_fold(name: str) -> str:
    """Like `fold_name`, but the digit 0 stays apart from the letters O and Ø.

    Release 1.0.0 compared names in this form, so a roster from then may hold *twins*, such as
    K0AAA and KOAAA. No two names on any roster have the same exact fold.
    """
    start = name[:FOLDED_LIMIT]  # No name is longer, and normalising can be slow.
    lower = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", start).casefold())
    plain = _ACCENTS.sub("", lower).translate(_PLAIN_LETTERS)
    return "".join(char for char in plain if _spells(char))[:FOLDED_LIMIT]


def best_match(
    typed: str, candidates: Iterable[_Named], name_of: Callable[[_Named], str] = str
) -> _Named | None:
    """The candidate who has this name. Among twins an exact match wins.

    None if nobody has the name, or if it fits several twins equally well.
    """
    folded = fold_name(typed)
    twins = [each for each in candidates if fold_name(name_of(each)) == folded]
    if len(twins) == 1:
        return twins[0]
    for form in (_with_slashes_kept, _with_slashes_as_zeros, exact_fold):
        closest = [each for each in twins if form(name_of(each)) == form(typed)]
        if len(closest) == 1:
            return closest[0]
    return None


def _with_slashes_kept(name: str) -> tuple[str, str]:
    return exact_fold(name), _with_slashes_as_zeros(name)


def _with_slashes_as_zeros(name: str) -> str:
    return exact_fold(name.translate(_SLASHED_ZEROS))


def _has_phone_number(name: str) -> bool:
    if _INTERNATIONAL_NUMBER.search(name):
        return True
    rest = _DIGITS_OF_A_CALL_SIGN.sub("x", _FREQUENCY.sub("x", name))
    # A radio ID beside a year has ten digits, but they are not one number.
    return any(
        not all(map(_YEAR_OR_RADIO_ID.fullmatch, re.findall(r"\d+", digits)))
        for digits in _TEN_DIGITS.findall(rest)
    )


def _spells(char: str) -> bool:
    category = unicodedata.category(char)
    return category[0] in "LMN" or category == "So"
