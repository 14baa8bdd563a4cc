"""A round as a PNG for the forum.

Every kind of mark has its own shape and weight, so the picture reads in black and white. It holds
no names: Pillow's own font lacks most of the world's letters.
"""

from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from fleets.coordinates import ROW_LETTERS, Coordinate
from salvo.rules.bulletin import Bulletin

_PAPER, _WATER, _BAND, _RULE = "#f7f3e8", "#ffffff", "#eef4f7", "#b9c8d2"
_INK, _FADED, _RED = "#12293f", "#66778a", "#a3200f"
_CELL_FOR_SIZE = {15: 40, 20: 34, 25: 30}
_MARGIN, _TITLE, _LEGEND = 36, 50, 44
_OVERSAMPLE = 4
_KEY = (
    ("Hit", True, True),
    ("Miss", False, True),
    ("Earlier hit", True, False),
    ("Earlier miss", False, False),
)


def draw_round(bulletin: Bulletin, code: str, *, corrected: bool = False) -> bytes:
    chart = _Chart(bulletin.size)
    title = f"Round {bulletin.number}" + (" (corrected)" if corrected else "")
    chart.caption(title, f"Game {code}    Shots {bulletin.shots}    Hits {bulletin.hits}")
    splashes = bulletin.splashes
    for cell, hit in bulletin.earlier.items():
        if cell not in splashes:
            chart.mark(cell, hit=hit, fresh=False)
    for splash in splashes.values():
        chart.mark(splash.cell, hit=splash.hit, fresh=True)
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
        self._legend()

    def corner(self, cell: Coordinate) -> tuple[int, int]:
        return _MARGIN + cell.column * self.cell, _TITLE + _MARGIN + cell.row * self.cell

    def caption(self, title: str, totals: str) -> None:
        self.pen.text((_MARGIN, 38), title, _INK, _font(26), anchor="ls")
        self.pen.text((_MARGIN + self.side, 38), totals, _INK, _font(15), anchor="rs")

    def mark(self, cell: Coordinate, *, hit: bool, fresh: bool) -> None:
        left, top = self.corner(cell)
        stamp = _stamp(self.cell - 1, hit, fresh)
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

    def _legend(self) -> None:
        x, y = _MARGIN, self.image.height - _LEGEND + 16
        for words, hit, fresh in _KEY:
            stamp = _stamp(26, hit, fresh)
            self.image.paste(stamp, (x, y - 13), stamp)
            self.pen.text((x + 31, y), words, _INK, _font(15), anchor="lm")
            x += 52 + int(self.pen.textlength(words, _font(15)))
        self.count((x + 10, y), 2)
        self.pen.text((x + 24, y), "Times fired on", _INK, _font(15), anchor="lm")


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@cache
def _badge(times: int) -> Image.Image:
    half = 3 * len(str(times)) + 4
    image = Image.new("RGBA", (2 * half + 1, 17))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, 2 * half, 16), 4, _WATER, _INK)
    pen.text((half + 1, 8), str(times), _INK, _font(14), anchor="mm")
    return image


@cache
def _stamp(side: int, hit: bool, fresh: bool) -> Image.Image:
    """One mark, drawn large and shrunk, since Pillow does not smooth edges."""
    big = side * _OVERSAMPLE
    image = Image.new("RGBA", (big, big), _RED if hit and fresh else (0, 0, 0, 0))
    pen, middle = ImageDraw.Draw(image), big / 2
    if hit:
        colour, reach, weight = (_WATER, 0.26, 0.15) if fresh else (_RED, 0.17, 0.065)
        near, far = middle - reach * big, middle + reach * big
        pen.line((near, near, far, far), colour, round(weight * big))
        pen.line((near, far, far, near), colour, round(weight * big))
    elif fresh:
        pen.circle((middle, middle), 0.39 * big, _WATER, _INK, round(0.15 * big))
    else:
        pen.circle((middle, middle), 0.09 * big, _FADED)
    return image.resize((side, side), Image.Resampling.LANCZOS)
