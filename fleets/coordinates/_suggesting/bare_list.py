"""Recognises the only message that needs no second look: a list of cells and nothing else."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from fleets._vocabulary import ICAO_WORDS, NUMBER_SOUNDS
from fleets.coordinates._suggesting.finding import Found, PlainMessage

_LABEL = re.compile(
    r"""\s*(?:
        (?:my\ )?(?:shots?|orders?|targets?)(?:\ for\ round\ \d{1,3})? | round\ \d{1,3}\ shots
      | (?:mis\ )?(?:disparos|tiros|órdenes) | (?:meine\ )?(?:schüsse|befehle)
    )(?:\ ?:|(?=\s))""",
    re.I | re.X,
)
_SEPARATOR = re.compile(r"\s*+(?:[,;&]\s*+)?(?:(?:and|und|y)\s++)?", re.I)
# With a space after it, a small vowel or y is a word in one of our languages: "a 2", "y 5".
_LETTER_AND_FIGURES = re.compile(r"(?![aeiouy] )[A-Za-z][ -]?[1-9][0-9]?")
_WORD_AND_NUMBER = re.compile(r"(x-ray|[a-z]+)[ -]?([\w-]+)", re.I)
_ENDING = re.compile(r"[.!,;]?\s*")
_BULLET = re.compile(r"[-*•] ")


def is_bare_list(message: PlainMessage, found: Sequence[Found], allowed: int) -> bool:
    text = message.text
    if not found or _hides_something(message.written):
        return False
    cells = [text[each.start : each.end] for each in found]
    if not all(map(_is_plainly_written, cells)) or _has_look_alike(cells):
        return False
    label = _LABEL.match(text, 0, found[0].start)
    lead_ins = [
        text[label.end() if label else 0 : found[0].start],
        *(text[before.end : after.start] for before, after in pairwise(found)),
    ]
    # "R3" may head the orders of round 3, unless it stands in a full list as the others do.
    may_head = re.fullmatch(r"[Rr]\d+", cells[0]) and len(cells) > 1 and "," not in lead_ins[1]
    if may_head and (len(cells) < allowed or lead_ins[1] != lead_ins[-1]):
        return False
    return bool(_ENDING.fullmatch(text, found[-1].end)) and _only_separate(lead_ins)


def _hides_something(written: str) -> bool:
    """Accents and lines drawn through letters are gone from the plain text, as in "É4"."""
    return any(map(unicodedata.combining, written))


def _is_plainly_written(cell: str) -> bool:
    if _LETTER_AND_FIGURES.fullmatch(cell):
        return True
    spoken = _WORD_AND_NUMBER.fullmatch(cell)
    if spoken is None or spoken[2].lower() in NUMBER_SOUNDS:  # "Mike too" need not be M2.
        return False
    return spoken[1].lower().replace("-", "") in ICAO_WORDS


def _has_look_alike(cells: Sequence[str]) -> bool:
    """After a shot "x3" may mean three times, and among capitals "o7" is a salute."""
    salute = "o7" in cells and any(cell[0].isupper() for cell in cells)
    return salute or any(re.fullmatch(r"x ?\d", cell) for cell in cells[1:])


def _only_separate(lead_ins: Sequence[str]) -> bool:
    """Whether the texts before the cells are separators, or else all bullets or all numbering."""
    if not lead_ins[0].strip() and all(map(_SEPARATOR.fullmatch, lead_ins[1:])):
        return True
    if not all("\n" in lead_in for lead_in in lead_ins[1:]):
        return False
    marks = [lead_in.lstrip() for lead_in in lead_ins]
    numbered = all(mark in (f"{at}. ", f"{at}) ") for at, mark in enumerate(marks, 1))
    return numbered or (len(set(marks)) == 1 and bool(_BULLET.fullmatch(marks[0])))
