"""Turns pasted text and uploaded files into rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator

import adif_io
import ftfy
from openpyxl import load_workbook

from sessions_app.rules.name_lists.lines import LINES_LIMIT, Problem, Row, UnreadableList

_LINE_BREAK = re.compile(r"\r\r?\n|[\r\v\f\x85\u2028\u2029]")
# Byte-order marks, padding, a terminal's colours, code fences and Excel's line about separators.
_NOT_CONTENT = re.compile(r'[\ufeff\0\x1a]|\x1b\[[\d;]{0,20}m|^```\w*$|\A\ufeff?"?sep=.*', re.M)
_NOT_TEXT = re.compile(r"[\x01-\x08\x0e-\x19]|\A(?:%PDF-|\{\\rtf|<\?xml|<!DOCTYPE|<html)")
_RULE = re.compile(r'[\s,;|:="_*—-]*')
# A dash between spaces, or a wide gap, parts the columns of a list that was typed by hand.
_TYPED_GAP = re.compile(r"(?<=[^\s.)])(?: ++[-–—] | {2})|(?<=\)) ++[-–—] ")
_MOST_TEXT_LINES = 5 * LINES_LIMIT  # Blank ones included.
_UNUSED = "\x1f"
_ADIF_FIELDS = ("CALL", "NAME", "QTH")

# Parsing a workbook takes time and memory for each tag. These limits admit 9,000 rows of 20 cells.
_MOST_BYTES = 20 * 2**20
_MOST_TAGS = 1_500_000
_MOST_TAGS_OF_OTHER_PART = 10_000
_MOST_CELLS = 1_200_000  # Empty ones count too: a far-off cell stands for all those before it.
_DATA_PART = re.compile(r"xl/(?:worksheets/[^/]+|sharedStrings)\.xml")
# openpyxl reads a formula that was saved without its result as empty, and an error value shows.
_UNCALCULATED = re.compile(rb'<c (r="\w+")(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def decode(content: bytes) -> tuple[str, bool]:
    """A file's text, and whether its encoding had to be guessed."""
    try:
        text, encoding = ftfy.guess_bytes(content)
    except UnicodeDecodeError as error:
        raise UnreadableList(Problem.NOT_A_LIST) from error
    if _NOT_TEXT.search(text):
        raise UnreadableList(Problem.NOT_A_LIST)
    return text, not encoding.startswith("utf")


def text_readings(text: str) -> list[list[Row]]:
    """The text's rows as whole lines, and then as each kind of table that it could be."""
    if re.search(r"<eor>", text, re.I) and re.search(r"<call:\d", text, re.I):
        return [[], _adif_rows(text)]
    text = _NOT_CONTENT.sub("", _LINE_BREAK.sub("\n", text)).rstrip("\n\t;, ")
    if text.count("\n") > _MOST_TEXT_LINES:
        raise UnreadableList(Problem.TOO_MANY_NAMES)
    lines = [line.rstrip("\t;,| ") for line in text.split("\n")]
    whole = _limited(_csv_rows(lines, _UNUSED))
    tables = [_limited(_csv_rows(lines, separator)) for separator in "\t;,|" if separator in text]
    return [whole, *tables, _limited(Row(n, _TYPED_GAP.split(cells[0])) for n, cells in whole)]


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


def _adif_rows(text: str) -> list[Row]:
    try:
        contacts, _ = adif_io.read_from_string(re.split(r"(?i)<eoh>", text)[-1].lstrip() or "<")
    except (adif_io.AdifError, ValueError) as error:
        raise UnreadableList(Problem.NOT_A_LIST) from error
    rows = ([contact.get(field, "") for field in _ADIF_FIELDS] for contact in contacts)
    return _limited(Row(number, cells) for number, cells in enumerate([[*_ADIF_FIELDS], *rows]))


def workbook_rows(content: bytes) -> dict[str, list[Row]]:
    """The rows of each visible sheet that has any, by its title."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles.
            book = load_workbook(_unpacked(content), read_only=True, data_only=True)
        sheets: dict[str, list[Row]] = {}
        spent = 0
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs state them wrongly.
            rows = []
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                if (spent := spent + len(values) + 1) > _MOST_CELLS:
                    raise UnreadableList(Problem.LARGE_WORKBOOK)
                if values:
                    rows.append(Row(number, [_cell_text(value) for value in values]))
            sheets[sheet.title] = _limited(rows)
    except UnreadableList:
        raise
    except Exception as error:  # Damage can surface from zipfile and openpyxl as any exception.
        raise UnreadableList(Problem.NOT_A_LIST) from error
    return {title: rows for title, rows in sheets.items() if rows}


def _unpacked(content: bytes) -> io.BytesIO:
    """A checked copy without compression, so that openpyxl meets no part of unknown size."""
    copy, tags = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(content)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
        parts = {p.filename: p for p in packed.infolist() if p.filename.endswith((".xml", ".rels"))}
        if len(parts) > 1_000 or sum(part.file_size for part in parts.values()) > _MOST_BYTES:
            raise UnreadableList(Problem.LARGE_WORKBOOK)
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("Only deflate can be unpacked a little at a time.")
            with packed.open(part) as source:
                xml = source.read(part.file_size)
            if xml.count(b"<") > _MOST_TAGS_OF_OTHER_PART and not _DATA_PART.fullmatch(name):
                continue  # Such as a mass of styles, without which the names can still be read.
            if (tags := tags + xml.count(b"<")) > _MOST_TAGS:
                raise UnreadableList(Problem.LARGE_WORKBOOK)
            unpacked.writestr(name, _UNCALCULATED.sub(rb'<c \1 t="e"><v>#VALUE!</v></c>', xml))
    return copy


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "").removesuffix(" 00:00:00")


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
