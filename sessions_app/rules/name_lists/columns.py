"""Finds the ways to take names from a list, and puts the likeliest first."""

from collections.abc import Callable, Iterator
from enum import IntEnum, auto
from itertools import pairwise

from common.text import clean_line
from sessions_app.rules.name_lists import sources, words
from sessions_app.rules.name_lists.lines import (
    Column,
    Doubt,
    Line,
    Problem,
    Row,
    Take,
    UnreadableList,
)

_MOST_CHOICES = 12
_WIDEST_TABLE = 52
_SAMPLE_ROWS = 40


class Rank(IntEnum):
    """How likely a column is to hold the names."""

    DATA = auto()
    UNLIKELY = auto()
    WORDS = auto()
    CALL_SIGNS = auto()
    LIKELY = auto()
    NAME = auto()
    FULL_NAME = auto()
    RADIO_NAME = auto()


def read_text(text: str) -> list[Column]:
    """Raises `UnreadableList`."""
    whole, *tables = sources.text_readings(text)
    table = max(filter(_is_table, tables), key=lambda rows: len(_header(rows).cells), default=[])
    ranked = list(_columns(table))
    if whole and not _header(table).cells:
        lines = [Line(number, cells[0]) for number, cells in whole]
        is_one_column = words.is_lone_heading(lines[0].text) and "," in text
        rank = Rank.LIKELY if is_one_column else Rank.UNLIKELY
        ranked.insert(0, (rank, Column(Take.WHOLE_LINE, lines)))
    return _best_first(ranked)


def read_file(content: bytes) -> tuple[list[Column], bool]:
    """Read by content, whatever the file is called. Also says whether its encoding is a guess."""
    if not content.startswith(b"PK\x03\x04"):
        text, is_guess = sources.decode(content)
        return read_text(text), is_guess
    sheets = sources.workbook_rows(content)
    ranked: list[tuple[Rank, Column]] = []
    for title in sorted(sheets, key=lambda title: -len(sheets[title]))[:_MOST_CHOICES]:
        ranked += _columns(sheets[title], clean_line(title[:80]) if len(sheets) > 1 else "")
    return _best_first(ranked), False


def _best_first(ranked: list[tuple[Rank, Column]]) -> list[Column]:
    if not ranked:
        raise UnreadableList(Problem.NO_NAMES)
    return [column for _, column in sorted(ranked, key=lambda each: -each[0])[:_MOST_CHOICES]]


def _is_table(rows: list[Row]) -> bool:
    """Whether it has headings, or most of its rows have several cells. Empty slots do not count."""
    filled = [row.cells for row in rows if not words.EMPTY_ROW.fullmatch("".join(row.cells))]
    parted = sum(len(cells) > 1 for cells in filled)
    keys = [words.key(cell) for cell in _header(rows).cells]
    if words.NAME.intersection(keys):
        return parted > 1 or keys[0] in words.NAME | words.OTHER_HEADING
    return parted > max(len(filled) // 2, 1)


def _columns(rows: list[Row], sheet: str = "") -> Iterator[tuple[Rank, Column]]:
    header = _header(rows)
    headings = {place: clean_line(cell[:80]) for place, cell in enumerate(header.cells)}
    below = [row for row in rows if row.number > header.number] or rows
    body = [row for row in below if len(row.cells) > 1] or below
    doubts = list(_row_doubts(rows, header))

    def lines(*places: int) -> list[Line]:
        # A row with nothing in this column is shown whole, so that it does not vanish.
        return [
            Line(number, text, doubt)
            if (text := " ".join(cells[p] for p in places if p < len(cells)).strip())
            else Line(number, " ".join(filter(None, cells))[:200], doubt or Doubt.NO_NAME)
            for (number, cells), doubt in zip(rows, doubts, strict=True)
        ]

    samples = {place: _sample(body, place) for place in range(_WIDEST_TABLE)}
    ranks = {p: _rank(headings.get(p, ""), cells) for p, cells in samples.items() if cells}
    for place in sorted(ranks, key=lambda place: -ranks[place])[:_MOST_CHOICES]:
        heading = headings.get(place, "")
        yield ranks[place], Column(Take.COLUMN, lines(place), place + 1, heading, sheet)
    first = [place for place, text in headings.items() if words.key(text) in words.FIRST_NAME]
    last = [place for place, text in headings.items() if words.key(text) in words.LAST_NAME]
    if first and last:
        yield Rank.FULL_NAME, Column(Take.FULL_NAME, lines(first[0], last[0]), sheet=sheet)
    if not headings and len(ranks) > 1:
        # Names that run along the lines leave the last line short, and have no data among them.
        *widths, last_width = (len(row.cells) for row in rows)
        kinds = set(ranks.values())
        ends_short = kinds == {Rank.WORDS} and min(widths, default=0) > max(last_width, 2)
        rank = Rank.LIKELY if ends_short or not widths or kinds == {Rank.CALL_SIGNS} else Rank.DATA
        every = [Line(number, cell) for number, cells in rows for cell in cells if cell]
        yield rank, Column(Take.EVERY_CELL, every, sheet=sheet)


def _sample(rows: list[Row], place: int) -> list[str]:
    spread = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    return [cells[place][:200] for _, cells in spread if place < len(cells) and cells[place]]


def _mostly(test: Callable[[str], object], cells: list[str]) -> bool:
    return sum(bool(test(cell)) for cell in cells) * 2 > len(cells)


def _rank(heading: str, cells: list[str]) -> Rank:
    key = words.key(heading)
    if key in words.RADIO_NAME:
        return Rank.RADIO_NAME
    if _mostly(lambda cell: words.is_data(cell) or cell.lower() in words.YES_OR_NO, cells):
        return Rank.DATA
    if key in words.NAME:
        return Rank.NAME
    if key in words.OTHER_HEADING:
        return Rank.UNLIKELY
    if words.ASKS_FOR_NAME.search(heading):
        return Rank.LIKELY
    return Rank.CALL_SIGNS if _mostly(words.CALL_SIGN.fullmatch, cells) else Rank.WORDS


def _header(rows: list[Row]) -> Row:
    """The row that heads the columns, or an empty one. A title or a summary may stand above it."""
    top = [Row(number, cells[:_WIDEST_TABLE]) for number, cells in rows[:_SAMPLE_ROWS]]
    header = Row(-1, [])
    for at, row in enumerate(top):
        if len(row.cells) < 2 or any(cell != "#" and words.is_data(cell) for cell in row.cells):
            continue
        others = [other for other in top if other.cells != row.cells]
        headed = []
        for place, cell in enumerate(row.cells):
            # A word such as "Member" that recurs down its column is data, however like a heading.
            if cell and (column := _sample(others, place)).count(cell) * 3 <= len(column):
                headed.append((words.key(cell), _sample(top[at + 1 : at + 6], place)))
        if any(key in words.NAME and not _mostly(words.is_data, under) for key, under in headed):
            return row
        # In any language, words above a column of dates or numbers are headings.
        tops_data = any(len(under) > 1 and all(map(words.is_data, under)) for _, under in headed)
        known = {key for key, _ in headed} & (words.OTHER_HEADING - words.YES_OR_NO)
        is_widest = all(len(above.cells) < len(row.cells) for above in top[:at])
        if is_widest and not header.cells and (tops_data or len(known) > 1 or "email" in known):
            header = row
    return header


def _row_doubts(rows: list[Row], header: Row) -> Iterator[Doubt | None]:
    first_heading = header.cells[0] if header.cells else None
    is_slip_rare = sum(len(row.cells) > len(header.cells) for row in rows) * 2 < len(rows) - 1
    for (number, cells), below in pairwise([*rows, Row(0, [""])]):
        if number < header.number or (len(cells) == 1 and below.cells[0] == first_heading != ""):
            yield Doubt.TITLE
        elif cells[:_WIDEST_TABLE] == header.cells or cells[0] == first_heading != "":
            yield Doubt.HEADING
        elif words.TOTAL.fullmatch(cells[0][:80]):
            yield Doubt.REMARK
        elif is_slip_rare and len(header.cells) < min(len(cells), _WIDEST_TABLE):
            yield Doubt.SLIPPED
        else:
            yield next(filter(None, map(words.absence, cells[1:_WIDEST_TABLE])), None)
