"""Finds the names in rows of cells, whether they came from text or from a worksheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from openpyxl.utils import get_column_letter

from common.english import list_words
from common.text import clean_line
from sessions_app.roster_files import _headings as headings
from sessions_app.roster_files._model import Cell, Reading, Row

WIDEST_TABLE = 52

_HEADER_WITHIN = 15
_LONGEST_CELL = 200
_BULLET = re.compile(r"(?:[-*+–—] |[•◦▪‣·●○■☐☑✓\uf0b7] ?)(?:\[[ xX]\] )?|\(?\d{1,4}[.)] ")
_COUNTER = re.compile(r"#?(\d{1,4})(?: ?[-.):] ?| )(?=\S)")
# How programs keep a spreadsheet from taking text for a number or a formula.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-=+@].*)""")


def cell(row: int, text: str, doubt: str = "") -> Cell:
    """A cell, cleaned, and cut short if it is far too long to be a name."""
    text = text.strip()[:_LONGEST_CELL]
    if "\n" in text:
        doubt = "This cell holds several lines. Check that it is one name."
    if not (text.isascii() and text.isprintable()) or "  " in text:
        text = clean_line(text)
    if kept := _KEPT_AS_TEXT.fullmatch(text):
        text = kept[1] or kept[2] or ""
    return Cell(row, text, doubt)


def find_header(rows: Sequence[Row]) -> int | None:
    """The header's place among the rows. A title such as "Players" may stand above it."""
    top = rows[:_HEADER_WITHIN]
    found = [at for at, row in enumerate(top) if headings.is_header(row) and _is_unique(row, top)]
    if not found:
        return None
    for at in found[1:]:
        title = rows[found[0]]
        is_next = at == found[0] + 1 and len(title) == 1 and headings.is_title(title[0].text)
        if is_next or _filled(title) == 1 < _filled(rows[at]):
            return at
    return found[0]


def read_table(rows: Sequence[Row]) -> list[Reading]:
    """A reading for each column that could hold the names."""
    header, body, left_out = _split(rows)
    notes = [_left_out_note(left_out)] if left_out else []
    width = min(max(map(len, body), default=0), WIDEST_TABLE)
    every = {at: _column(body, at) for at in range(width)}
    columns = {at: names for at, names in every.items() if any(name.text for name in names)}
    labels = {at: header[at].text if at < len(header) else "" for at in columns}
    likely = _likely_columns(columns, header)
    readings = [
        Reading(
            labels[at] or f"Column {get_column_letter(at + 1)}",
            without_bullets(names),
            notes,
            likely=at in likely,
        )
        for at, names in columns.items()
        if at in likely or not likely or _holds_words(names)
    ]
    if pair := headings.first_and_last_name(header):
        full = [
            Cell(first.row, f"{first.text} {last.text}".strip(), first.doubt or last.doubt)
            for first, last in zip(_column(body, pair[0]), _column(body, pair[1]), strict=True)
        ]
        readings.append(Reading("First and last name", full, notes, likely=pair[0] in likely))
    return readings


def read_across(rows: Sequence[Row]) -> Reading:
    """Every cell as a name, for a list that runs along its lines."""
    names = [cell for row in rows for cell in row if cell.text]
    if names and headings.is_header(names[:1]):
        del names[0]
    return Reading("Every item is a name", without_bullets(names), likely=True)


def without_bullets(names: Sequence[Cell]) -> list[Cell]:
    counters = [_COUNTER.match(name.text) for name in names]
    counted = len(names) > 1 and all(
        counter and int(counter[1]) == place for place, counter in enumerate(counters, 1)
    )
    marks = counters if counted else [_BULLET.match(name.text) for name in names]
    return [
        replace(name, text=name.text[mark.end() :]) if mark else name
        for name, mark in zip(names, marks, strict=True)
    ]


def _is_unique(header: Row, rows: Sequence[Row]) -> bool:
    """A word such as "Member" that recurs down its column is data, however like a heading."""
    others = [_texts(row) for row in rows if _texts(row) != _texts(header) and len(row) > 1]
    return not any(
        headings.heads_names(heading) and heading == text
        for other in others
        for heading, text in zip(_texts(header), other, strict=False)
    )


def _split(rows: Sequence[Row]) -> tuple[Row, list[Row], list[Row]]:
    """The header (empty if there is none), the rows of names, and titles and totals."""
    at = find_header(rows)
    header = () if at is None else rows[at]
    start = _titles(rows) if at is None else at
    body: list[Row] = []
    left_out: list[Row] = []
    for place, row in enumerate(rows):
        if _texts(row) == _texts(header):
            continue
        if place < start and at is not None and not _is_above_table(rows, place, at):
            body.append(_doubted(row, "This row is above the header. Check that it is a name."))
        elif place < start or (place >= len(rows) - 3 and headings.is_total(row)):
            left_out.append(row)
        else:
            body.append(row)
    return header, list(_doubting_strays(header, body)), left_out


def _titles(rows: Sequence[Row]) -> int:
    """How many rows of title stand above a list that has no header."""
    count = 0
    for row, below in pairwise(rows[:_HEADER_WITHIN]):
        text = row[-1].text
        set_apart = below[0].row > row[0].row + 1 or _filled(below) > 1 or text.endswith(":")
        if _filled(row) > 1 or not headings.is_title(text):
            break
        if set_apart or text.startswith("# "):
            count = rows.index(below)
    return count


def _is_above_table(rows: Sequence[Row], place: int, header_at: int) -> bool:
    """Whether a row above the header is a title, and not a name that sorting has moved there."""
    row, header = rows[place], rows[header_at]
    spaced = rows[header_at - 1][0].row < header[0].row - 1
    wordy = headings.is_title(row[0].text) or row[0].text.count(" ") > 2
    return spaced or wordy or _filled(row) != _filled(header)


def _doubting_strays(header: Row, body: Sequence[Row]) -> Iterator[Row]:
    """Mark rows whose cells may have slipped sideways, and remarks set apart under the list."""
    overflowing = sum(len(row) > len(header) for row in body)
    tail = _start_of_tail(body)
    for place, row in enumerate(body):
        if header and len(row) > len(header) and overflowing * 2 <= len(body):
            yield _doubted(row, "This row has more cells than the header. Check the name.")
        elif place >= tail and _filled(row) == 1 and _reads_as_remark(row[-1].text, header):
            yield _doubted(row, "This row stands apart under the list. Check that it is a name.")
        else:
            yield row


def _start_of_tail(body: Sequence[Row]) -> int:
    gaps = [at for at in range(1, len(body)) if body[at][0].row > body[at - 1][0].row + 1]
    return gaps[0] if len(gaps) == 1 and gaps[0] >= len(body) - 3 else len(body)


def _reads_as_remark(text: str, header: Row) -> bool:
    return headings.is_title(text) or ":" in text or text.count(" ") > (1 if len(header) > 1 else 2)


def _likely_columns(columns: dict[int, list[Cell]], header: Row) -> list[int]:
    for heads in (headings.heads_radio_names, headings.heads_names):
        named = [at for at, heading in enumerate(header) if heads(heading.text)]
        if filled := [at for at in named if at in columns]:
            return filled
    if header:
        return []
    return [at for at, names in columns.items() if _holds_words(names) or len(columns) == 1]


def _holds_words(names: Sequence[Cell]) -> bool:
    filled = [name.text for name in names if name.text]
    return sum(map(headings.is_other_data, filled)) * 2 <= len(filled)


def _column(body: Sequence[Row], at: int) -> list[Cell]:
    return [row[at] if at < len(row) else Cell(row[0].row, "") for row in body]


def _doubted(row: Row, doubt: str) -> Row:
    return [replace(cell, doubt=cell.doubt or doubt) for cell in row]


def _filled(row: Row) -> int:
    return sum(bool(cell.text) for cell in row)


def _texts(row: Row) -> list[str]:
    return [cell.text for cell in row]


def _left_out_note(rows: Sequence[Row]) -> str:
    quoted = [f"row {row[0].row:,} (“{' '.join(_texts(row)).strip()[:40]}”)" for row in rows]
    return f"Left out as a title or a total: {list_words(quoted)}."
