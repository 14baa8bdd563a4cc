"""The grid that every page draws: a board, an ocean, a call pad.

It is built here and not in a template because a page may hold 625 cells. Scripts find a cell by
`data-cell`, and static/css/grid.css draws its other attributes.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase
from typing import Protocol

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext, gettext_lazy
from django.utils.translation import gettext as _

from common.words import number
from fleets.coordinates import CoordinateError

# Seen from above, bow to the right, ten units to a cell: the hull, then what stands on deck.
_SILHOUETTES = {
    "Carrier": (
        "M1 2.8 3 1.3H40l8.8 2.1v3.2L40 8.7H3L1 7.2Z",
        "M5 5.4h4m3 0h4m3 0h4m3 0h4m3 0h4m3 0h4M25 1.3v2h8v-2",
    ),
    "Battleship": (
        "M3 2.3Q.4 5 3 7.7 14 9.2 26 8.5 35 7.7 39.3 5 35 2.3 26 1.5 14 .8 3 2.3Z",
        "M7 3.7h3v2.6H7ZM4 5h3M14 3.2h8v3.6h-8ZM26 3.7h3v2.6h-3ZM29 4.5h4m-4 1h4",
    ),
    "Cruiser": (
        "M2 2.8Q.6 5 2 7.2 10 8.6 18 8 25 7.3 29.3 5 25 2.7 18 2 10 1.4 2 2.8Z",
        "M7.5 3.6h8v2.8h-8ZM19 4h2.4v2H19Zm2.4 1h3.2M4 5h1.5",
    ),
    "Submarine": (
        "M1 2.6 3.6 4.3Q9 2.4 15 2.4H25Q29.2 2.8 29.2 5T25 7.6H15Q9 7.6 3.6 5.7L1 7.4Z",
        "M16 4.1h5a.9.9 0 0 1 0 1.8h-5ZM7 5h6",
    ),
    "Destroyer": (
        "M1.5 3v4Q7 8.3 11 7.7 16 7 19.3 5 16 3 11 2.3 7 1.7 1.5 3Z",
        "M6 3.9h5v2.2H6ZM13 5h2.5",
    ),
}
_PLAIN_SHIP = _SILHOUETTES["Cruiser"]

_RESULTS = {
    "hit": gettext_lazy("hit"),
    "miss": gettext_lazy("miss"),
    "called": gettext_lazy("called"),
}
_SHIP_NAMES = {
    "Carrier": gettext_lazy("Carrier"),
    "Battleship": gettext_lazy("Battleship"),
    "Cruiser": gettext_lazy("Cruiser"),
    "Submarine": gettext_lazy("Submarine"),
    "Destroyer": gettext_lazy("Destroyer"),
}


class ShipLike(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def cells(self) -> Sequence[object]:
        """From the top or the left. `str()` of each is its label, such as 'E4'."""


@dataclass(frozen=True)
class Shot:
    """What to draw on a cell that was fired on."""

    result: str  # "hit", "miss", or "called" where the result is not public
    latest: bool = False
    text: str = ""  # A few characters, such as the call's number.
    unfinished: bool = False  # A hit on a ship that may still be afloat.


def ship_name(name: str) -> str:
    """In the active language. Any name but those of the five kinds of ship stays as it is."""
    return str(_SHIP_NAMES.get(name, name))


def render_grid(
    label: str,
    size: int = 10,
    *,
    ships: Iterable[ShipLike] = (),
    shots: Mapping[str, Shot] | None = None,
    aim: str = "",
    interactive: bool = False,
) -> SafeString:
    """`shots` is keyed by cell label, and `aim` is one.

    An interactive grid takes taps and keys: see grid.js.
    """
    ships, shots = list(ships), shots or {}
    ship_names = {str(cell): ship.name for ship in ships for cell in ship.cells}
    language = get_language()
    numbers = range(1, size + 1)
    heading = "".join(f'<b role="columnheader">{number}</b>' for number in numbers)
    row_word = _("Row")
    rows = [f'<b role="columnheader"><span class="unseen">{row_word}</span></b>{heading}']
    for letter in ascii_uppercase[:size]:
        cells = (f"{letter}{number}" for number in numbers)
        drawn = (
            _cell(cell, ship_names.get(cell), shots.get(cell), cell == aim, interactive, language)
            for cell in cells
        )
        rows.append(f'<b role="rowheader">{letter}</b>{"".join(drawn)}')
    return format_html(
        '<div class="grid" data-size="{}"><svg viewBox="0 0 {} {}" aria-hidden="true">{}</svg>'
        '<div role="{}" aria-label="{}">{}</div></div>',
        size,
        size * 10,
        size * 10,
        mark_safe(_lines(size) + "".join(_silhouette(ship, shots) for ship in ships)),
        "grid" if interactive else "table",
        label,
        mark_safe("".join(f'<div role="row">{row}</div>' for row in rows)),
    )


def coordinate_refusal(error: CoordinateError) -> str:
    return error.worded(gettext, number)


@lru_cache(maxsize=8192)
def _cell(
    cell: str, ship: str | None, shot: Shot | None, is_aim: bool, interactive: bool, language: str
) -> str:
    """`language` is the active one. It is an argument so that the cache tells languages apart."""
    # The grid is one tab stop. With an id, a cell gets the focus back after an update.
    keys = f'role="gridcell" id="cell-{cell}" tabindex="{0 if cell == "A1" else -1}"'
    attributes = (keys if interactive else 'role="cell"') + f' data-cell="{cell}"'
    words = [cell]
    if ship:
        attributes += f' data-ship="{escape(ship)}" data-ship-name="{escape(ship_name(ship))}"'
        words.append(ship_name(ship))
    if shot:
        attributes += f' data-shot="{shot.result}"{" data-latest" if shot.latest else ""}'
        attributes += f' data-text="{escape(shot.text)}"' if shot.text else ""
        attributes += " data-unfinished" if shot.unfinished else ""
        words += [str(_RESULTS[shot.result]), _("unfinished") if shot.unfinished else ""]
        words += [shot.text, _("latest") if shot.latest else ""]
    if is_aim:
        attributes += ' data-aim="saved"'
        words.append(_("your aim"))
    description = escape(", ".join(filter(None, words))) if len(words) > 1 else cell
    return f'<div {attributes}><span class="unseen">{description}</span></div>'


def _lines(size: int) -> str:
    lines = "".join(f"M{at} 0v{size * 10}M0 {at}h{size * 10}" for at in range(10, size * 10, 10))
    return f'<path class="lines" d="{lines}"/>'


def _silhouette(ship: ShipLike, shots: Mapping[str, Shot]) -> str:
    cells = [str(cell) for cell in ship.cells]
    x, y = (int(cells[0][1:]) - 1) * 10, ascii_uppercase.index(cells[0][0]) * 10
    across = cells[0][0] == cells[-1][0]
    place = f"translate({x} {y})" if across else f"translate({x + 10} {y}) rotate(90)"
    sunk = " sunk" if all(cell in shots for cell in cells) else ""
    hull, deck = _SILHOUETTES.get(ship.name, _PLAIN_SHIP)
    return (
        f'<g class="ship{sunk}" data-hull="{escape(ship.name)}" transform="{place}">'
        f'<path class="hull" d="{hull}"/><path class="deck" d="{deck}"/></g>'
    )
