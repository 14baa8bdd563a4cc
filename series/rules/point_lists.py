"""Reads the points beside the names of a pasted or uploaded table."""

import re
from collections.abc import Iterator, Sequence

from common.text import clean_line
from sessions_app.rules.name_lists import words
from sessions_app.rules.name_lists.columns import Column, Take
from sessions_app.rules.name_lists.lines import LONGEST_TEXT, Doubt, Line
from sessions_app.rules.name_lists.names import judged

MOST_POINTS = 100_000

_HEADING = re.compile(r"(?:total|gesamt)?(?:points?|pts|punkte?|puntos?|score)?(?:total)?")
_FIGURE = re.compile(r"([-+−–]?\d[\d.,'’ ]*?)(?: ?(?:points?|pts?|punkte?|puntos?)\.?)?", re.I)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,'’ ]\d{3}")
_TYPED = re.compile(
    r"(?P<name>.+?)(?: ?[-–—] | ?(?:[:;=→]|-+>|\.{2,}|…) ?|, |(?<!\d),| )"
    r"\(?(?P<points>[-+−–]?\d\S*?(?: p\w+\.?)?)\)?"
)
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@＝＋－＠])")
_HOLDS_A_NUMBER = re.compile(r".* [-+−]?\d[\d.,]*+(?:[ ;].*)?")


def whole_points(text: str) -> int | None:
    """None unless it is a whole number within the limit."""
    is_whole = re.fullmatch(r"[-+]?\d{1,9}", text) and abs(int(text)) <= MOST_POINTS
    return int(text) if is_whole else None


def name_columns(columns: Sequence[Column]) -> list[Column]:
    """Those with one name a row, the likeliest first. Without a column of figures, whole lines."""
    figures = [column for column in columns if _may_be_points(column)]
    cut = [column for column in columns if column.take in (Take.COLUMN, Take.FULL_NAME)]
    whole = [column for column in columns if column.take is Take.WHOLE_LINE]
    with_points = {column.sheet.title for column in figures if _is_headed_as_points(column)}
    cut.sort(key=lambda column: (column.sheet.is_hidden, column.sheet.title not in with_points))
    return cut if figures or not whole else whole


def points_columns(columns: Sequence[Column], names: Column) -> tuple[list[Column], bool]:
    """Those that may hold the points of these names, and whether the first of them surely does."""
    beside = [each for each in columns if each.sheet is names.sheet and each.places != names.places]
    figures = sorted(filter(_may_be_points, beside), key=lambda column: column.places[0])
    if names.header.cells:
        likely = list(filter(_is_headed_as_points, figures))
    else:
        likely = [column for column in figures if column.places[0] > names.places[0]]
    return [*likely, *(column for column in figures if column not in likely)], len(likely) == 1


def points_in(names: Column, points: Column | None) -> list[Line]:
    """A line for each row, with its points. Raises `UnreadableList`."""
    lines = list(_paired(names, points))
    bare = judged(lines)
    written = {line.row: line.text for line in lines}
    if not names.header.cells or sum(ln.text != written[ln.row] for ln in bare) * 2 >= len(bare):
        return bare
    # A table with headings was kept with care, so a name such as "Salt and Pepper" is as meant.
    spoilt = {ln.row: ln.doubt for ln in bare if ln.doubt in (Doubt.WITHDRAWN, Doubt.GARBLED)}
    return [
        Line(row, _FORMULA_GUARD.sub("", name), doubt or spoilt.get(row), figure)
        for row, name, doubt, figure, *_ in lines
    ]


def _paired(names: Column, points: Column | None) -> Iterator[Line]:
    width = len(names.header.cells)
    for row, line in zip(names.rows, names.lines(), strict=True):
        name, doubt = clean_line(line.text[:LONGEST_TEXT]), line.doubt
        written = points.text_in(row)[:LONGEST_TEXT] if points else ""
        figure = clean_line(written).strip("*")
        if len(row.cells) == 1 and not width and (typed := _TYPED.fullmatch(name)):
            name, figure, doubt = typed["name"], typed["points"], None
        is_loosely_cut = len(row.cells) == 1 or names.sheet.separator == ","
        if is_loosely_cut and not width and _HOLDS_A_NUMBER.fullmatch(name):
            doubt = doubt or Doubt.NUMBER_IN_NAME
        if words.is_remark(name):
            doubt = doubt or Doubt.REMARK
        elif 0 < width < len(row.cells):
            doubt = doubt or Doubt.SLIPPED
        elif "\n" in line.text + written:
            doubt = doubt or Doubt.GARBLED
        if number := _FIGURE.fullmatch(figure):
            figure = re.sub(r"[.,]0{0,2}$", "", re.sub("[−–]", "-", number[1]))
        if _THOUSANDS.fullmatch(figure):
            figure, doubt = figure[:-4] + figure[-3:], doubt or Doubt.THOUSANDS
        yield Line(line.row, name, doubt, figure)


def _is_headed_as_points(column: Column) -> bool:
    key = words.key(column.heading)
    return bool(key and _HEADING.fullmatch(key))


def _may_be_points(column: Column) -> bool:
    has_figures = any(_FIGURE.fullmatch(text.strip("*")) for text in column.sample)
    return column.take is Take.COLUMN and (has_figures or _is_headed_as_points(column))
