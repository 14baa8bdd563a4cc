"""Finds the ways to take names from a list, and puts the likeliest first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import IntEnum, auto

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

_MOST_COLUMNS = 12
_WIDEST_TABLE = 52
_SAMPLE_ROWS = 40


class Rank(IntEnum):
    """How likely a column is to hold the names."""

    DATA = auto()
    UNLIKELY = auto()
    WORDS = auto()
    UNDER_LONE_HEADING = auto()
    CALL_SIGNS = auto()
    LIKELY = auto()
    NAME = auto()
    FULL_NAME = auto()
    RADIO_NAME = auto()


Ranked = tuple[Rank, Column]


def read_text(text: str) -> list[Column]:
    """Raises `UnreadableList`."""
    rows, whole = sources.text_rows(text)
    ranked = _table(rows)
    if whole and _header_at(rows) is None:
        lines = [Line(number, cells[0]) for number, cells in whole]
        is_headed = words.is_lone_heading(lines[0].text) and "," in text
        rank = Rank.UNDER_LONE_HEADING if is_headed else Rank.UNLIKELY
        ranked.append((rank, Column(Take.WHOLE_LINE, lines)))
    return _best_first(ranked)


def read_file(content: bytes) -> tuple[list[Column], bool]:
    """Read by content, whatever the file is called. Also says whether its encoding is a guess."""
    if not content.startswith(b"PK\x03\x04"):
        text, is_guess = sources.decode(content)
        return read_text(text), is_guess
    sheets = {title: rows for title, rows in sources.workbook_rows(content).items() if rows}
    longest = sorted(sheets, key=lambda title: -len(sheets[title]))[:_MOST_COLUMNS]
    ranked = [
        (rank, replace(column, sheet=clean_line(title[:80]) if len(sheets) > 1 else ""))
        for title in longest
        for rank, column in _table(sheets[title])
    ]
    return _best_first(ranked), False


def _best_first(ranked: list[Ranked]) -> list[Column]:
    if not ranked:
        raise UnreadableList(Problem.NO_NAMES)
    return [column for _, column in sorted(ranked, key=lambda each: -each[0])[:_MOST_COLUMNS]]


def _table(rows: list[Row]) -> list[Ranked]:
    at = _header_at(rows)
    header = [] if at is None else rows[at].cells[:_WIDEST_TABLE]
    body = [row for row in rows[0 if at is None else at + 1 :] if len(row.cells) > 1] or rows
    doubts = _row_doubts(rows, at)

    def lines(*places: int) -> list[Line]:
        # A row with nothing in this column is shown whole, so that it does not vanish.
        return [
            Line(number, text, doubt)
            if (text := " ".join(cells[p] for p in places if p < len(cells)).strip())
            else Line(number, " ".join(filter(None, cells))[:200], doubt or Doubt.NO_NAME)
            for (number, cells), doubt in zip(rows, doubts, strict=True)
        ]

    ranks = {}
    for place in range(min(max((len(row.cells) for row in rows), default=0), _WIDEST_TABLE)):
        if cells := _sample(body, place):
            ranks[place] = _rank(header[place] if place < len(header) else "", cells)
    best = sorted(ranks, key=lambda place: -ranks[place])[:_MOST_COLUMNS]
    ranked = [
        (
            ranks[p],
            Column(Take.COLUMN, lines(p), p + 1, clean_line("".join(header[p : p + 1])[:80])),
        )
        for p in best
    ]
    keys = [words.key(heading) for heading in header]
    first, last = words.FIRST_NAME.union(["nombre"]) & {*keys}, words.LAST_NAME & {*keys}
    if first and last:
        full = lines(keys.index(min(first)), keys.index(min(last)))
        ranked.append((Rank.FULL_NAME, Column(Take.FULL_NAME, full)))
    if at is None and len(ranks) > 1:
        every = [Line(number, cell) for number, cells in rows for cell in cells if cell]
        # Names that run along the lines leave the last line short, and have no data among them.
        is_ragged = {*ranks.values()} == {Rank.WORDS} and _ends_short(
            [len(row.cells) for row in rows]
        )
        is_across = is_ragged or len(rows) == 1 or {*ranks.values()} == {Rank.CALL_SIGNS}
        ranked.append((Rank.LIKELY if is_across else Rank.UNLIKELY, Column(Take.EVERY_CELL, every)))
    return ranked


def _ends_short(widths: Sequence[int]) -> bool:
    return min(widths[:-1], default=0) > max(widths[-1], 2)


def _sample(rows: Sequence[Row], place: int) -> list[str]:
    spread = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    return [cells[place][:200] for _, cells in spread if place < len(cells) and cells[place]]


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return sum(bool(test(cell)) for cell in cells) * 2 > len(cells)


def _is_data(cell: str) -> bool:
    return bool(words.DATA.fullmatch(cell[:200]))


def _rank(heading: str, cells: Sequence[str]) -> Rank:
    key = words.key(heading)
    if key in words.RADIO_NAME:
        return Rank.RADIO_NAME
    if _mostly(lambda cell: _is_data(cell) or cell.lower() in words.YES_OR_NO, cells):
        return Rank.DATA
    if key in words.NAME:
        return Rank.NAME
    if key in words.OTHER_HEADING:
        return Rank.UNLIKELY
    if words.ASKS_FOR_NAME.search(heading[:200]):
        return Rank.LIKELY
    return Rank.CALL_SIGNS if _mostly(words.CALL_SIGN.fullmatch, cells) else Rank.WORDS


def _header_at(rows: Sequence[Row]) -> int | None:
    """Which row heads the columns. A title or a summary may stand above it."""
    scores = {at: _header_score(rows, at) for at in range(min(len(rows), _SAMPLE_ROWS))}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def _header_score(rows: Sequence[Row], at: int) -> int:
    """2 for a row with a heading such as "Name", 1 for other headings, and otherwise 0."""
    cells, below = rows[at].cells[:_WIDEST_TABLE], rows[at + 1 : at + 6]
    if len(cells) < 2 or any(cell != "#" and _is_data(cell) for cell in cells):
        return 0
    # A word such as "Member" that recurs down its column is data, however like a heading.
    others = [row for row in rows[:_SAMPLE_ROWS] if row.cells != rows[at].cells]
    columns = {place: _sample(others, place) for place in range(len(cells))}
    headings = {
        place: cell
        for place, cell in enumerate(cells)
        if cell and columns[place].count(cell) * 3 <= len(columns[place])
    }
    under = {place: _sample(below, place) for place in headings}
    named = [place for place, cell in headings.items() if words.key(cell) in words.NAME]
    if any(not _mostly(_is_data, under[place]) for place in named):
        return 2
    if any(len(row.cells) >= len(cells) for row in rows[:at]):
        return 0
    # In any language, words above a column of dates or numbers are headings.
    tops_data = any(len(column) > 1 and all(map(_is_data, column)) for column in under.values())
    known = sum(words.key(cell) in words.OTHER_HEADING - words.YES_OR_NO for cell in cells)
    return int(tops_data or known > 1 or "email" in map(words.key, cells))


def _row_doubts(rows: Sequence[Row], at: int | None) -> list[Doubt | None]:
    header = [] if at is None else rows[at].cells
    is_slip_rare = sum(len(row.cells) > len(header) for row in rows) * 2 < len(rows) - 1
    doubts: list[Doubt | None] = []
    for place, (number, cells) in enumerate(rows):
        is_apart = place > 0 and number > rows[place - 1].number + 1
        has_next = place + 1 < len(rows)
        if at is not None and place < at:
            doubts.append(Doubt.TITLE)
        elif header and (cells == header or (is_apart and cells[0] == header[0] != "")):
            doubts.append(Doubt.HEADING)
        elif words.TOTAL.fullmatch(cells[0][:80]):
            doubts.append(Doubt.REMARK)
        elif header and len(cells) == 1 and has_next and rows[place + 1].cells[0] == header[0]:
            doubts.append(Doubt.TITLE)
        elif header and len(cells) > len(header) and is_slip_rare:
            doubts.append(Doubt.SLIPPED)
        elif any(map(words.RESERVE.fullmatch, cells[1:_WIDEST_TABLE])):
            doubts.append(Doubt.RESERVE)
        else:
            is_out = any(map(words.WITHDRAWN.fullmatch, cells[1:_WIDEST_TABLE]))
            doubts.append(Doubt.WITHDRAWN if is_out else None)
    return doubts
