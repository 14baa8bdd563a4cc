"""The pictures that go with a game's link: its QR code, and its preview in a chat.

The picture holds only the game code. Pillow's font lacks most of the world's letters, so titles and
names go in the text beside it.
"""

import io
from functools import lru_cache
from io import BytesIO

import segno
from django.utils.translation import gettext as _
from PIL import Image, ImageDraw, ImageFont

from sessions_app.domain.announcement import stated_times
from sessions_app.domain.interruptions import interruptions_of
from sessions_app.models import Session

WIDTH, HEIGHT = 1200, 630

_NIGHT, _SEA, _LINE = "#0a1218", "#0d2631", "#27505f"
_INK, _GOLD, _HULL, _HIT = "#e3e8e4", "#f0b94e", "#728c9b", "#ff8572"
_CELL, _LEFT, _TOP = 49, 70, 70
# Drawn this many times too large and then shrunk, since Pillow's shapes have jagged edges.
_SCALE = 2
# A made-up board, as (column, row). A ship also has a width and a height.
_SHIPS = [(1, 1, 5, 1), (8, 2, 1, 4), (2, 4, 1, 3), (5, 8, 3, 1), (5, 4, 1, 2)]
_HITS = [(2, 1), (3, 1), (8, 4), (5, 4), (5, 5)]
_MISSES = [(0, 3), (4, 3), (6, 6), (7, 0), (1, 8), (9, 7), (3, 7), (4, 9)]


def preview_words(session: Session, champion: str = "") -> str:
    if champion:
        return _("%(name)s is the champion. See every place, and check the record.") % {
            "name": champion
        }
    hosted = {"game": session.game.label, "organizer": session.host_name}
    parts = [_("%(game)s, hosted by %(organizer)s") % hosted]
    parts += map(str, interruptions_of(session))
    if not session.is_locked and not session.is_closed:
        parts += [f"{label}: {time}" for label, time in stated_times(session)[:1]]
        parts.append(_("Play is free. You need no account and no app."))
    return " · ".join(parts)


@lru_cache(maxsize=32)
def preview_picture(code: str, game: str) -> bytes:
    image = Image.new("RGB", (WIDTH * _SCALE, HEIGHT * _SCALE), _NIGHT)
    pen = ImageDraw.Draw(image)
    for column in range(10):
        for row in range(10):
            pen.rectangle(_box(column, row), _SEA, _LINE, _SCALE)
    for column, row, across, down in _SHIPS:
        pen.rounded_rectangle(_box(column, row, across, down, inset=7), 17 * _SCALE, _HULL)
    for column, row in _HITS:
        pen.ellipse(_box(column, row, inset=11), _HIT, _NIGHT, 2 * _SCALE)
    for column, row in _MISSES:
        pen.ellipse(_box(column, row, inset=17), None, _INK, 2 * _SCALE)
    _letter(pen, game, 235, 60, _INK)
    _letter(pen, code, 365, 130, _GOLD)
    file = BytesIO()
    image.reduce(_SCALE).quantize(64).save(file, "PNG")
    return file.getvalue()


def qr_svg(url: str) -> bytes:
    """Black on white with a clear margin, in either theme: many phones read nothing else."""
    image = io.BytesIO()
    # Not `segno.make`, which may choose a Micro QR that phones cannot read.
    code = segno.make_qr(url, error="m")
    code.save(image, kind="svg", light="#fff", border=4, omitsize=True, xmldecl=False)
    # Without this, seams show between the rows at most sizes.
    return image.getvalue().replace(b"<svg ", b'<svg shape-rendering="crispEdges" ', 1)


def _box(column: int, row: int, across: int = 1, down: int = 1, inset: int = 0) -> list[int]:
    left, top = _LEFT + column * _CELL, _TOP + row * _CELL
    edges = (left + inset, top + inset, left + across * _CELL - inset, top + down * _CELL - inset)
    return [edge * _SCALE for edge in edges]


def _letter(pen: ImageDraw.ImageDraw, text: str, middle: int, largest: int, colour: str) -> None:
    """One line in the space beside the board, made smaller if it would not fit."""
    width = pen.textlength(text, ImageFont.load_default(largest))
    font = ImageFont.load_default(largest * min(1, 520 / width) * _SCALE)
    pen.text((880 * _SCALE, middle * _SCALE), text, colour, font, anchor="mm")
