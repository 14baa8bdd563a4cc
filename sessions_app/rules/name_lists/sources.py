"""The one way from pasted text or an uploaded file to rows of cells."""

import csv
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator

from sessions_app.rules.name_lists import words, workbook
from sessions_app.rules.name_lists.columns import header_of
from sessions_app.rules.name_lists.lines import LINES_LIMIT, Problem, Row, Sheet, UnreadableList

_LINE_BREAK = re.compile(r"\r\r?\n|[\r\v\f\x85\u2028\u2029]")
# Byte-order marks, padding, a terminal's colours, code fences, Excel's line about separators, and
# the word that a contest logger's call history puts before its headings.
_NOT_CONTENT = re.compile(
    r'[\ufeff\0\x1a]|\x1b\[[\d;]{0,20}m|^```(?:te?xt|csv|md)?$|\A\ufeff?"?sep=\W+?$|!!Order!!.',
    re.I | re.M,
)
_NOT_TEXT = re.compile(r"[\x01-\x08\x0e-\x19]|\A(?:%PDF-|\{\\rtf|<\?xml|<!DOCTYPE|<html)")
_OTHER_FORMATS = {
    Problem.CONTEST_LOG: re.compile(r"^ *(?:START-OF-LOG:|QSO: +\d)", re.I | re.M),
    Problem.VCARD: re.compile(r"^BEGIN:VCARD", re.I | re.M),
}
_RULE = re.compile(r'[\s,;|:="*—-]*')
# What parts the columns of a list that was typed by hand.
_TYPED_GAPS = {
    " - ": re.compile(r"(?<=[^\s.]) ++[-–—] "),
    "  ": re.compile(r"(?<=[^\s.)]) {2,}"),
}
_MOST_TEXT_LINES = 5 * LINES_LIMIT  # Blank ones included.
_UNUSED = "\x1f"
_ADIF_FIELDS = ("CALL", "NAME", "QTH")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_SECONDS = 20


def read_file(content: bytes) -> list[Sheet]:
    """Read by content, whatever the file is called. Raises `UnreadableList`."""
    if content.startswith(_WORKBOOK_STARTS):
        return _workbook_sheets(content)
    import ftfy  # Here, because it is slow to load and no command's start needs it.

    try:
        text, encoding = ftfy.guess_bytes(content)
    except UnicodeDecodeError as error:
        raise UnreadableList(Problem.NOT_A_LIST) from error
    if _NOT_TEXT.search(text):
        raise UnreadableList(Problem.NOT_A_LIST)
    return [read_text(text)._replace(is_encoding_guessed=not encoding.startswith("utf"))]


def read_text(text: str) -> Sheet:
    """Cut at whatever makes the text a table, if anything does. Raises `UnreadableList`."""
    text = _NOT_CONTENT.sub("", _LINE_BREAK.sub("\n", text)).rstrip("\n\t;, ")
    if re.search(r"<call:\d|<eor>", text, re.I):
        return Sheet(_limited(_adif_rows(text)), [], "\t")
    for problem, sign in _OTHER_FORMATS.items():
        if sign.search(text):
            raise UnreadableList(problem)
    if text.count("\n") > _MOST_TEXT_LINES:
        raise UnreadableList(Problem.TOO_MANY_NAMES)
    lines = [line.rstrip("\t;,| ") for line in text.split("\n")]
    whole = _limited(_csv_rows(lines, _UNUSED))
    cuts = {mark: _limited(_csv_rows(lines, mark)) for mark in "\t;,|" if mark in text}
    if not re.search(r"\D,|,\D", text):  # Its only commas are inside numbers, as in "Ada 1,250".
        cuts.pop(",", None)
    for mark, gap in _TYPED_GAPS.items():
        cuts[mark] = _limited(Row(number, gap.split(cells[0])) for number, cells in whole)
    widths = {mark: len(header_of(rows).cells) for mark, rows in cuts.items() if _is_table(rows)}
    mark = max(widths, key=widths.__getitem__, default="")
    return Sheet(cuts.get(mark, whole), [] if widths.get(mark) else whole, mark)


def _is_table(rows: list[Row]) -> bool:
    """Whether it has headings, or most of its rows have several cells. Empty slots do not count."""
    filled = [row.cells for row in rows if not words.EMPTY_ROW.fullmatch("".join(row.cells))]
    parted = sum(len(cells) > 1 for cells in filled)
    keys = [words.key(cell) for cell in header_of(rows).cells]
    if words.NAME.intersection(keys):
        return parted > 1 or keys[0] in words.NAME | words.OTHER_HEADING
    return parted * 2 > len(filled)


def _csv_rows(lines: list[str], separator: str) -> Iterator[Row]:
    start = 0
    while start < len(lines):
        rest = (f"{lines[at]}\n" for at in range(start, min(start + 50, len(lines))))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield Row(start + 1, next(reader) if lines[start] else [])
            start += reader.line_num or 1
        except csv.Error:  # A stray quotation mark must not swallow the lines after it.
            yield Row(start + 1, lines[start].split(separator))
            start += 1


def _adif_rows(text: str) -> Iterator[Row]:
    """A row for each contact. Loggers disagree on lengths, so a value ends at the next tag."""
    yield Row(0, [*_ADIF_FIELDS])
    for number, record in enumerate(re.split(r"(?i)<eor>", text), 1):
        calls, names, places = (
            re.findall(rf"(?i)<{field}:\d[^<>]*>\s*((?:(?!//)[^<\n])*)", record)
            for field in _ADIF_FIELDS
        )
        for call in calls or [""]:
            cells = [call, "".join(names[:1]), "".join(places[:1])]
            yield Row(number, cells if any(cells) else ["", record])


def _workbook_sheets(content: bytes) -> list[Sheet]:
    command = [sys.executable, "-P", workbook.__file__]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise UnreadableList(Problem.LARGE_WORKBOOK) from error
    if done.returncode:
        is_damaged = done.returncode == workbook.DAMAGED
        raise UnreadableList(Problem.NOT_A_LIST if is_damaged else Problem.LARGE_WORKBOOK)
    return [
        Sheet(kept, [], "\t", title, is_hidden=is_hidden)
        for title, is_hidden, rows in json.loads(done.stdout)
        if (kept := _limited(rows))
    ]


def _limited(rows: Iterable[Row]) -> list[Row]:
    """The rows that hold something, without the empty cells at their ends."""
    kept = []
    for number, cells in rows:
        if not _RULE.fullmatch("".join(cells)):
            kept.append(Row(number, [cell.strip() for cell in cells]))
            while not kept[-1].cells[-1]:
                kept[-1].cells.pop()
        if len(kept) > LINES_LIMIT:
            raise UnreadableList(Problem.TOO_MANY_NAMES)
    return kept
