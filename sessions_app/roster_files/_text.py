"""Reads pasted text and CSV: finds what parts the columns, then hands the rows on."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from sessions_app.roster_files import _headings as headings
from sessions_app.roster_files._model import (
    ROWS_LIMIT,
    Reading,
    Row,
    too_many_names,
    trimmed,
)
from sessions_app.roster_files._table import (
    WIDEST_TABLE,
    cell,
    find_header,
    read_across,
    read_table,
)

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\0"
_SAMPLE_LINES = 60
_LINE_BREAK = re.compile(r"\r\r?\n|[\r\v\f\x85\u2028\u2029]")
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\w"\n])"?\W*?$', re.I | re.M)
# Code fences, a word processor's bullets and a terminal's colours.
_DECORATION = re.compile(r"^```\w*$|^[•◦▪·\uf0b7]\t|\x1b\[[\d;]{0,20}m", re.M)
_FILLED_LINE = re.compile(r"^.*?[^\s,;|:=\"-].*", re.M)
_EMPTY_ROW = re.compile(r"[\s,;|:=\"-]*")
_LAST_OF_A_LIST = re.compile(r"(?:^| )(?:and|&) ")
_OPEN_QUOTE = "A quotation mark in this row is never closed. Check the name."


def read_lines(text: str) -> list[Reading]:
    text = _LINE_BREAK.sub("\n", text.replace("\ufeff", "").replace(_NO_SEPARATOR, ""))
    text = _DECORATION.sub("", text)
    if declared := _DECLARED_SEPARATOR.match(text):
        return read_table(_rows(text[declared.end() :], declared[1]))
    sample = [line[0] for line in islice(_FILLED_LINE.finditer(text), _SAMPLE_LINES)]
    if len(sample) == 1:
        return _read_one_line(text)
    separator = max(_NO_SEPARATOR + _SEPARATORS, key=lambda mark: _fit("\n".join(sample), mark))
    rows = _rows(text, separator)
    readings = read_table(rows)
    likely = [reading for reading in readings if reading.likely]
    if find_header(rows) is not None or len(likely) < 2:
        return readings
    # "Smith, John" may be a name in two columns, one name with a comma in it, or two players.
    whole = [replace(r, label="Each line is one name") for r in _whole_lines(text, separator)]
    return [*readings, *whole, read_across(rows)]


def _whole_lines(text: str, separator: str) -> list[Reading]:
    return read_table(_rows(text, _NO_SEPARATOR)) if separator == "," else []


def _read_one_line(text: str) -> list[Reading]:
    text = text.replace("，", ",").replace("、", ",")
    separator = max(_SEPARATORS, key=text.count)
    rows = _rows(text, separator, widest=ROWS_LIMIT)
    if not rows or all(headings.is_heading(field.text) for field in rows[0]):
        return []
    row = list(rows[0])
    heading, colon, first = row[0].text.partition(": ")
    if colon and (headings.is_title(heading) or headings.heads_names(heading)):
        row[0] = replace(row[0], text=first)
    if separator == "," and len(row) > 1:
        row[-1:] = [replace(row[-1], text=name) for name in _LAST_OF_A_LIST.split(row[-1].text, 1)]
    return [read_across([row])]


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """How well a separator explains the first lines: first by the header, then by their count."""
    rows = _rows(sample, separator)
    parted = sum(len(row) > 1 for row in rows)
    if (at := find_header(rows)) is None:
        return 0, parted
    header = rows[at]
    if len(header) > 1:
        return 3, parted
    if separator == _NO_SEPARATOR:  # Under a lone heading, a comma is part of a name.
        return (0 if any(mark in header[0].text for mark in _SEPARATORS) else 2), 0
    return (2 if parted * 2 > len(rows) else 1), parted


def _rows(text: str, separator: str, widest: int = WIDEST_TABLE) -> list[Row]:
    lines = [line.rstrip(f"{_SEPARATORS} ") for line in text.split("\n")]
    try:
        return _collect(_records(lines, separator), widest)
    except csv.Error:
        # One stray quotation mark would swallow the lines after it, so take each line alone.
        return _collect(_lone_records(lines, separator), widest)


_Record = tuple[int, Sequence[str], str]  # Its row number, its fields and any doubt about it.


def _collect(records: Iterator[_Record], widest: int) -> list[Row]:
    rows: list[Row] = []
    for number, fields, doubt in records:
        if not fields or _EMPTY_ROW.fullmatch("".join(fields)):
            continue
        if len(rows) == ROWS_LIMIT or len(fields) > ROWS_LIMIT:
            raise too_many_names()
        if row := trimmed([cell(number, field, doubt) for field in fields[:widest]]):
            rows.append(row)
    return rows


def _records(lines: Sequence[str], separator: str) -> Iterator[_Record]:
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    for fields in reader:
        yield number, fields, ""
        number = reader.line_num + 1


def _lone_records(lines: Sequence[str], separator: str) -> Iterator[_Record]:
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        try:
            yield number, next(_records([line.rstrip()], separator))[1], ""
        except csv.Error:
            fields = [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", part) for part in line.split(separator)]
            yield number, fields, _OPEN_QUOTE if line.count('"') % 2 else ""
