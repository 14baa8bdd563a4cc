"""Finds a sheet's headings and the ways to take names from it, and puts the likeliest first."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum, StrEnum, auto
from itertools import pairwise
from typing import NamedTuple

from sessions_app.rules.name_lists import words
from sessions_app.rules.name_lists.lines import LONGEST_TEXT, Doubt, Line, Row, Sheet

_WIDEST_TABLE = 52
_SAMPLE_ROWS = 40


class Rank(IntEnum):
    """How likely a column is to hold the names. Below `WORDS`, the host must choose."""

    DATA = auto()
    UNLIKELY = auto()
    WORDS = auto()
    CALL_SIGNS = auto()
    LIKELY = auto()
    NAME = auto()
    FULL_NAME = auto()
    RADIO_NAME = auto()


class Take(StrEnum):
    COLUMN = auto()
    FULL_NAME = auto()
    WHOLE_LINE = auto()
    EVERY_CELL = auto()


class Column(NamedTuple):
    """One way to take values from a sheet: from the cells at these places, counted from 0."""

    sheet: Sheet
    header: Row
    take: Take
    places: Sequence[int]
    rank: Rank

    @property
    def heading(self) -> str:
        return self.text_in(self.header)[:80]

    @property
    def rows(self) -> list[Row]:
        return self.sheet.lines if self.take is Take.WHOLE_LINE else self.sheet.rows

    @property
    def sample(self) -> list[str]:
        """A few values, by which to recognise the column."""
        below = (row for row in self.rows[: 2 * _SAMPLE_ROWS] if row.number > self.header.number)
        return [text[:40] for row in below if (text := self.text_in(row))][:3]

    def text_in(self, row: Row) -> str:
        return " ".join(self._cells_in(row))

    def lines(self) -> Iterator[Line]:
        """At least one for every row, still with its numbering and markup."""
        for row, doubt in zip(self.rows, _row_doubts(self), strict=True):
            cells = self._cells_in(row)
            if not cells:
                yield Line(row.number, " ".join(row.cells).strip(), doubt or Doubt.NO_NAME)
            elif self.take is Take.EVERY_CELL:
                yield from (Line(row.number, cell, doubt) for cell in cells)
            else:
                yield Line(row.number, " ".join(cells), doubt)

    def _cells_in(self, row: Row) -> list[str]:
        if not self.places:
            return list(filter(None, row.cells))
        return [row.cells[p] for p in self.places if p < len(row.cells) and row.cells[p]]


def columns_in(sheets: Sequence[Sheet]) -> list[Column]:
    columns = [column for sheet in sheets if sheet.rows for column in _columns(sheet)]
    return sorted(columns, key=lambda each: (each.sheet.is_hidden, -each.rank, len(each.rows) == 1))


def _columns(sheet: Sheet) -> Iterator[Column]:
    rows, header = sheet.rows, header_of(sheet.rows) if sheet.separator else Row(-1, [])
    if sheet.lines:
        yield Column(sheet, header, Take.WHOLE_LINE, [0], _whole_line_rank(sheet))
    if not sheet.separator:
        return
    below = [row for row in rows if row.number > header.number] or rows
    body = [row for row in below if len(row.cells) > 1] or below
    headings = dict(enumerate(header.cells))
    samples = {at: _sample(body, at) or _sample(below, at) for at in range(_WIDEST_TABLE)}
    ranks = {at: _rank(headings.get(at, ""), cells) for at, cells in samples.items() if cells}

    def headed(keys: frozenset[str]) -> list[int]:
        return [place for place, text in headings.items() if words.key(text) in keys]

    every = None
    if len(numbered := headed(words.NUMBERED_NAME)) > 1:
        yield Column(sheet, header, Take.EVERY_CELL, numbered, Rank.RADIO_NAME)
    elif not headings and len(ranks) > 1 and not (len(rows) == 1 and sheet.lines):
        every = _every_cell_rank(sheet, body, set(ranks.values()))
        yield Column(sheet, header, Take.EVERY_CELL, [], every)
    for place, rank in ranks.items():  # If it may be no table at all, no column of it is likely.
        yield Column(sheet, header, Take.COLUMN, [place], every if every is Rank.UNLIKELY else rank)
    if (first := headed(words.FIRST_NAME)) and (last := headed(words.LAST_NAME)):
        yield Column(sheet, header, Take.FULL_NAME, [first[0], last[0]], Rank.FULL_NAME)


def _whole_line_rank(sheet: Sheet) -> Rank:
    texts = [cells[0] for _, cells in sheet.lines]
    if sheet.separator == "  ":  # Two spaces may be a slip of the thumb, but three are meant.
        return Rank.UNLIKELY if _mostly(lambda text: "   " in text, texts) else Rank.WORDS
    is_one_line = len(texts) == 1 and sheet.separator != " - "
    is_one_column = words.is_lone_heading(texts[0]) and sheet.separator == ","
    return Rank.LIKELY if is_one_line or is_one_column or not sheet.separator else Rank.DATA


def _every_cell_rank(sheet: Sheet, body: list[Row], kinds: set[Rank]) -> Rank:
    """Names that run along the lines have no data among them, and none of them comes twice."""
    cells = [cell for row in body for cell in row.cells]
    widths = [len(row.cells) for row in body]
    if len(sheet.rows) == 1 or kinds == {Rank.CALL_SIGNS}:
        return Rank.LIKELY
    upright = zip(*(row.cells for row in body), strict=False)
    has_calls = any(all(map(words.CALL_SIGN.fullmatch, column)) for column in upright)
    is_plain = min(kinds) >= Rank.WORDS and not has_calls and len(set(cells)) > 0.9 * len(cells)
    is_prose = _mostly(lambda line: ", " in line or "; " in line, [c[0] for _, c in sheet.lines])
    if not is_plain or " " in sheet.separator or (max(widths) < 3 and not is_prose):
        return Rank.DATA
    if widths[-1] < min(widths[:-1], default=0) or (is_prose and max(widths) > 3):
        return Rank.LIKELY
    # A few to a line may as well be a name, a town and a club.
    return Rank.UNLIKELY if sheet.separator in ",;" else Rank.DATA


def _sample(rows: list[Row], place: int) -> list[str]:
    spread = [cells for _, cells in rows[:: len(rows) // _SAMPLE_ROWS + 1] if place < len(cells)]
    return [cells[place][:LONGEST_TEXT] for cells in spread if cells[place]]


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


def header_of(rows: list[Row]) -> Row:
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
        is_pair = at == 0 and sum(key in words.NUMBERED_NAME for key, _ in headed) > 1
        is_widest = all(len(above.cells) < len(row.cells) for above in top[:at])
        is_known = is_pair or len(known) > 1 or "email" in known
        if is_widest and not header.cells and (tops_data or is_known):
            header = row
    return header


def _row_doubts(column: Column) -> Iterator[Doubt | None]:
    """What each row's place and other cells say against it."""
    rows, header = column.rows, column.header
    first_heading = header.cells[0] if header.cells else None
    is_slip_rare = sum(len(row.cells) > len(header.cells) for row in rows) * 2 < len(rows) - 1
    asked = {at for at, heading in enumerate(header.cells) if words.ASKS_IF_PLAYING.search(heading)}
    asked = {at for at in asked if any(map(words.ANSWER.match, _sample(rows, at)))}
    for (number, cells), below in pairwise([*rows, Row(0, [""])]):
        if number < header.number or (len(cells) == 1 and below.cells[0] == first_heading != ""):
            yield Doubt.TITLE
        elif cells[:_WIDEST_TABLE] == header.cells or cells[0] == first_heading != "":
            yield Doubt.HEADING
        elif len(cells) > 1 and words.is_remark(cells[0] if below.number else f"{cells[0]},"):
            yield Doubt.REMARK
        elif is_slip_rare and 0 < len(header.cells) < min(len(cells), _WIDEST_TABLE):
            yield Doubt.SLIPPED
        else:
            said = (
                words.refusal(cell) if at in asked else words.absence(cell)
                for at, cell in enumerate(cells[:_WIDEST_TABLE])
                if column.places and at not in column.places and len(cells) > 1
            )
            yield next(filter(None, said), None)
