"""A round as a PNG for the forum.

Every kind of mark has its own shape and weight, so the picture reads in black and white. It holds
no names, since its font lacks many of the world's scripts.
"""

from enum import Enum, auto
from functools import cache
from io import BytesIO

from django.utils.translation import gettext as _
from font_source_sans_pro import SourceSansProSemibold
from PIL import Image, ImageDraw, ImageFont

from fleets.coordinates import ROW_LETTERS, Coordinate
from salvo.rules.bulletin import Bulletin

_PAPER, _WATER, _BAND, _RULE = "#f7f3e8", "#ffffff", "#eef4f7", "#b9c8d2"
_INK, _FADED, _RED = "#12293f", "#66778a", "#a3200f"
_CELL_FOR_SIZE = {15: 40, 20: 34, 25: 30}
_MARGIN, _TITLE, _LEGEND = 36, 50, 60
_OVERSAMPLE = 4


class _Mark(Enum):
    """static/css/salvo.css draws the same marks on the pages' charts."""

    HIT = auto()
    MISS = auto()
    EARLIER_HIT = auto()
    EARLIER_MISS = auto()
    SUNK = auto()


def draw_round(bulletin: Bulletin, code: str, *, corrected: bool = False) -> bytes:
    """Its lettering is in the active language."""
    chart = _Chart(bulletin.size)
    title = _("Round %(round)s (corrected)") if corrected else _("Round %(round)s")
    totals = _("Game %(code)s · Shots %(shots)s · Hits %(hits)s")
    facts = {"round": bulletin.number, "code": code, "shots": bulletin.shots, "hits": bulletin.hits}
    chart.caption(title % facts, totals % facts)
    chart.legend(with_sunk=any(wave.sunk is not None for wave in bulletin.waves))
    splashes = bulletin.splashes
    marks = {
        cell: _Mark.EARLIER_HIT if hit else _Mark.EARLIER_MISS
        for cell, hit in bulletin.earlier.items()
    }
    marks |= {cell: _Mark.HIT if splash.hit else _Mark.MISS for cell, splash in splashes.items()}
    sunk = (ship for wave in bulletin.waves for ship in wave.sunk or ())
    marks |= {cell: _Mark.SUNK for ship in sunk for cell in ship}
    for cell, mark in marks.items():
        chart.mark(cell, mark)
    # Last, because a count overlaps the neighbouring cells.
    for splash in splashes.values():
        if splash.times > 1:
            left, top = chart.corner(splash.cell)
            chart.count((left + chart.cell - 5, top + 5), splash.times)
    return chart.png()


class _Chart:
    def __init__(self, size: int) -> None:
        self.size = size
        self.cell = _CELL_FOR_SIZE[size]
        self.side = size * self.cell
        width = self.side + 2 * _MARGIN
        self.image = Image.new("RGB", (width, _TITLE + width + _LEGEND), _PAPER)
        self.pen = ImageDraw.Draw(self.image)
        self._grid()
        self._labels()

    def corner(self, cell: Coordinate) -> tuple[int, int]:
        return _MARGIN + cell.column * self.cell, _TITLE + _MARGIN + cell.row * self.cell

    def caption(self, title: str, totals: str) -> None:
        self.pen.text((_MARGIN, 38), title, _INK, _font(26), anchor="ls")
        self.pen.text((_MARGIN + self.side, 38), totals, _INK, _font(15), anchor="rs")

    def mark(self, cell: Coordinate, mark: _Mark) -> None:
        left, top = self.corner(cell)
        stamp = _stamp(self.cell - 1, mark)
        self.image.paste(stamp, (left + 1, top + 1), stamp)

    def count(self, centre: tuple[int, int], times: int) -> None:
        x, y = centre
        badge = _badge(times)
        self.image.paste(badge, (x - badge.width // 2, y - badge.height // 2), badge)

    def png(self) -> bytes:
        out = BytesIO()
        self.image.save(out, "PNG", compress_level=4)
        return out.getvalue()

    def _grid(self) -> None:
        left, top = self.corner(Coordinate(0, 0))
        right, bottom = left + self.side, top + self.side
        for row in range(self.size):
            y = top + row * self.cell
            self.pen.rectangle((left, y, right, y + self.cell), _BAND if row % 2 else _WATER)
        for step, colour in ((1, _RULE), (5, _FADED), (self.size, _INK)):
            for offset in range(0, self.side + 1, step * self.cell):
                self.pen.line((left + offset, top, left + offset, bottom), colour)
                self.pen.line((left, top + offset, right, top + offset), colour)

    def _labels(self) -> None:
        left, top = self.corner(Coordinate(0, 0))
        for line in range(self.size):
            middle = line * self.cell + self.cell // 2
            for edge in (-15, self.side + 16):
                self._label((left + middle, top + edge), str(line + 1))
                self._label((left + edge, top + middle), ROW_LETTERS[line])

    def _label(self, centre: tuple[int, int], words: str) -> None:
        self.pen.text(centre, words, _INK, _font(16), anchor="mm")

    def legend(self, *, with_sunk: bool) -> None:
        """Three columns of two, which leaves room for languages with longer words."""
        labels = {
            _Mark.HIT: _("Hit"),
            _Mark.MISS: _("Miss"),
            _Mark.EARLIER_HIT: _("Earlier hit"),
            _Mark.EARLIER_MISS: _("Earlier miss"),
            None: _("Times fired on"),
        }
        if with_sunk:
            labels[_Mark.SUNK] = _("Sunk in this round")
        for place, (mark, words) in enumerate(labels.items()):
            column, row = divmod(place, 2)
            x, y = _MARGIN + column * self.side // 3, self.image.height - _LEGEND + 12 + row * 28
            if mark:
                self.image.paste(_stamp(24, mark), (x, y - 12), _stamp(24, mark))
            else:
                self.count((x + 12, y), 2)
            self.pen.text((x + 31, y), words, _INK, _font(15), anchor="lm")


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(SourceSansProSemibold, size)


@cache
def _badge(times: int) -> Image.Image:
    half = 3 * len(str(times)) + 4
    image = Image.new("RGBA", (2 * half + 1, 17))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, 2 * half, 16), 4, _WATER, _INK)
    pen.text((half + 1, 8), str(times), _INK, _font(14), anchor="mm")
    return image


@cache
def _stamp(side: int, mark: _Mark) -> Image.Image:
    """One mark, drawn large and shrunk, since Pillow does not smooth edges."""
    big = side * _OVERSAMPLE
    ground = {_Mark.HIT: _RED, _Mark.SUNK: _INK}.get(mark)
    image = Image.new("RGBA", (big, big), ground or (0, 0, 0, 0))
    pen, middle = ImageDraw.Draw(image), big / 2
    if mark is _Mark.SUNK:
        pen.rectangle((0.2 * big, 0.41 * big, 0.8 * big, 0.59 * big), _WATER)
    elif mark in (_Mark.HIT, _Mark.EARLIER_HIT):
        colour, reach, weight = (_WATER, 0.26, 0.15) if ground else (_RED, 0.17, 0.065)
        near, far = middle - reach * big, middle + reach * big
        pen.line((near, near, far, far), colour, round(weight * big))
        pen.line((near, far, far, near), colour, round(weight * big))
    elif mark is _Mark.MISS:
        pen.circle((middle, middle), 0.39 * big, _WATER, _INK, round(0.15 * big))
    else:
        pen.circle((middle, middle), 0.09 * big, _FADED)
    return image.resize((side, side), Image.Resampling.LANCZOS)
