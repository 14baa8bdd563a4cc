"""Reads the shots in a message. Only a plain list is certain: a person confirms anything else."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from fleets.coordinates.cell import Coordinate
from fleets.coordinates.finding import Found, find_cells
from fleets.coordinates.likeliest import best_reading
from fleets.coordinates.markup import PlainMessage
from fleets.coordinates.single import MESSAGE_LIMIT, Cause, check_request, parse_coordinate, refusal
from fleets.words import ICAO_WORDS, NUMBER_SOUNDS

_LABEL = re.compile(
    r"""\s*(?:
        (?:my\ )?(?:shots?|orders?|targets?)(?:\ for\ round\ \d{1,3})? | round\ \d{1,3}\ shots
      | (?:mis\ )?(?:disparos|tiros|órdenes) | (?:meine\ )?(?:schüsse|befehle)
    )(?:\ ?:|(?=\s))""",
    re.I | re.X,
)
_SEPARATOR = re.compile(r"\s*+(?:[,;&]\s*+)?(?:(?:and|und|y)\s++)?", re.I)
# With a space after it, a small vowel or y is a word in one of our languages: "a 2", "y 5".
_LETTER_AND_FIGURES = re.compile(r"(?![aeiouy] )[A-Za-z](?:[ -]|, ?)?[1-9][0-9]?")
_WORD_AND_NUMBER = re.compile(r"(x-ray|[a-z]+)[ -]?([\w-]+)", re.I)
_ENDING = re.compile(r"[.!,;]?\s*")
_BULLET = re.compile(r"[-*•] ")
# Bold and italic type. A star with no partner marks a correction.
_EMPHASES = [
    re.compile(r"[\[<](b|i|strong|em)[\]>](?P<inside>[^\[<]*)[\[<]/\1[\]>]"),
    re.compile(r"(\*\*|__)(?P<inside>[^*_]+)\1"),
    re.compile(r"([*_])(?!\s)(?P<inside>[^*_\n]+)(?<!\s)\1"),
]
# Stands for a cell in the outline of a message. Plain text has no control characters.
_CELL = "\0"


@dataclass(frozen=True, slots=True)
class Mention:
    """A cell of the board, named at `message[start:end]`."""

    cell: Coordinate
    start: int
    end: int
    chosen: bool  # Whether the best reading fires at it. A cell named twice is chosen once.


@dataclass(frozen=True, slots=True)
class Suggestion:
    shots: list[Coordinate]  # The best reading: on the board, without repeats, perhaps empty.
    certain: bool
    mentions: tuple[Mention, ...] = ()  # Every cell in the message, in order.
    off_board: tuple[str, ...] = ()  # What is written like a cell but is not on the board: "Z9".


def suggest_shots(message: str, size: int, allowed: int) -> Suggestion:
    """Up to `allowed` shots that a message probably orders. It never raises on a message.

    It is certain only of a bare list of cells that can be fired as it stands. Text past the limit
    of 10,000 characters is not read.
    """
    check_request("", size)
    plain = PlainMessage.of(message[:MESSAGE_LIMIT])
    found = list(find_cells(plain.without_markup, size))
    on_board = [each for each in found if each.on_board]
    is_bare = len(message) <= MESSAGE_LIMIT and _is_bare_list(plain, found, allowed)
    certain = is_bare and len(found) == len({each.cell for each in on_board}) <= allowed
    chosen = found if certain else best_reading(plain, found, allowed)
    starts = {each.start for each in chosen}
    return Suggestion(
        [each.cell for each in chosen],
        certain,
        tuple(
            Mention(each.cell, *plain.span_in_message(each.start, each.end), each.start in starts)
            for each in on_board
        ),
        tuple(plain.text[each.start : each.end] for each in found if not each.on_board),
    )


def parse_shots(message: str, size: int) -> list[Coordinate]:
    """The shots of a message that `suggest_shots` is certain of, or else a CoordinateError."""
    check_request(message, size)
    suggestion = suggest_shots(message, size, allowed=size**2)
    if suggestion.certain:
        return suggestion.shots
    for text in suggestion.off_board:
        parse_coordinate(text, size)  # Its error says whether the row or the column is at fault.
    for cell, times in Counter(mention.cell for mention in suggestion.mentions).items():
        if times > 1:
            raise refusal(Cause.NAMED_TWICE, text=str(cell))
    raise refusal(Cause.NOT_A_LIST if suggestion.mentions else Cause.NO_SHOTS)


def _is_bare_list(message: PlainMessage, found: Sequence[Found], allowed: int) -> bool:
    # Accents and lines drawn through letters are gone from the plain text, as in "É4".
    if not found or any(map(unicodedata.combining, message.written)):
        return False
    cells = [message.text[each.start : each.end] for each in found]
    if not all(map(_is_plainly_written, cells)) or _has_look_alike(cells):
        return False
    # In "K1A 9", the A may end a call sign and not begin a cell.
    joined = (cell for before, cell in pairwise(found) if before.end == cell.start)
    if not all(message.text[cell.start : cell.end].isalnum() for cell in joined):
        return False
    *lead_ins, ending = _outline(message.text, found).split(_CELL)
    # "R3" may head the orders of round 3, unless it stands in a full list as the others do.
    may_head = re.fullmatch(r"[Rr]\d+", cells[0]) and len(cells) > 1 and "," not in lead_ins[1]
    if may_head and (len(cells) < allowed or lead_ins[1] != lead_ins[-1]):
        return False
    return bool(_ENDING.fullmatch(ending)) and _only_separate(lead_ins)


def _outline(text: str, found: Sequence[Found]) -> str:
    """What stands around the cells, without a label, bold type, or brackets that all share."""
    starts, ends = [each.start for each in found], [each.end for each in found]
    around = zip([0, *ends], [*starts, len(text)], strict=True)
    outline = _CELL.join(text[start:end] for start, end in around).lower()
    for emphasis in _EMPHASES:
        outline = emphasis.sub(r"\g<inside>", outline)
    if label := _LABEL.match(outline):
        outline = outline[label.end() :]
    if outline.count(f"({_CELL})") == len(found):
        return outline.replace(f"({_CELL})", _CELL)
    return re.sub(r"\A\s*\(([^()]*)\)\s*\Z", r"\1", outline)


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


def _only_separate(lead_ins: list[str]) -> bool:
    """Whether the texts before the cells are separators, or else all bullets or all numbering."""
    if not lead_ins[0].strip() and all(map(_SEPARATOR.fullmatch, lead_ins[1:])):
        return True
    # A slash that is the odd one out, or that joins just two cells tightly, may mean "or".
    if not lead_ins[0].strip() and {each.strip(" ") for each in lead_ins[1:]} == {"/"}:
        return len(set(lead_ins[1:])) == 1 and lead_ins[1:] != ["/"]
    if not all("\n" in lead_in for lead_in in lead_ins[1:]):
        return False
    marks = [lead_in.lstrip() for lead_in in lead_ins]
    numbered = all(mark in (f"{at}. ", f"{at}) ") for at, mark in enumerate(marks, 1))
    return numbered or (len(set(marks)) == 1 and bool(_BULLET.fullmatch(marks[0])))
