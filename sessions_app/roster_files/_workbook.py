"""Reads an xlsx workbook, within bounds that a crafted one cannot get round."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, time, timedelta
from typing import Any

from openpyxl import load_workbook

from sessions_app.roster_files._decoding import SAVE_AS
from sessions_app.roster_files._model import (
    ROWS_LIMIT,
    Cell,
    Reading,
    RosterFileError,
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

_UNPACKED_LIMIT = 20 * 1024 * 1024
_PARTS_LIMIT = 1_000
# Empty rows count too: one far-off row number stands for all the rows before it.
_CELLS_LIMIT = 4_000_000
# openpyxl reads a formula that was saved without its result as empty, which would lose a name
# with no word said. As an error value, it shows in the preview.
_UNCALCULATED = re.compile(rb'<c (r="\w+")(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_ERROR_CELL = rb'<c \1 t="e"><v>#VALUE!</v></c>'
_MADE_A_DATE = "The spreadsheet holds a date or a time here. Check the name."


def read_workbook(content: bytes) -> list[Reading]:
    try:
        sheets = dict(_sheets(_unpacked(content)))
    except RosterFileError:
        raise
    except Exception as error:  # Damage can surface from zipfile and openpyxl as any exception.
        raise RosterFileError(f"That file is not a readable xlsx workbook: {SAVE_AS}.") from error
    headed = {title for title, rows in sheets.items() if find_header(rows) is not None}
    readings: list[Reading] = []
    for title, rows in sheets.items():
        for reading in [read_across(rows)] if len(rows) == 1 and not headed else read_table(rows):
            label = f"{reading.label}, on sheet {title}" if len(sheets) > 1 else reading.label
            likely = reading.likely and (title in headed or not headed)
            readings.append(replace(reading, label=label, likely=likely))
    return readings


def _unpacked(content: bytes) -> io.BytesIO:
    """A copy without compression, so that openpyxl meets no part that lies about its size."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
        parts = {part.filename: part for part in packed.infolist()}
        if len(parts) > _PARTS_LIMIT or sum(p.file_size for p in parts.values()) > _UNPACKED_LIMIT:
            raise RosterFileError(
                f"That workbook unpacks to more than the limit of {_UNPACKED_LIMIT // 2**20} MB: "
                "copy the names into a new one, or paste them."
            )
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("Only deflate can be unpacked a little at a time.")
            with packed.open(part) as source:
                unpacked.writestr(name, _UNCALCULATED.sub(_ERROR_CELL, source.read(part.file_size)))
    return copy


def _sheets(file: io.BytesIO) -> Iterator[tuple[str, list[Row]]]:
    """The title and rows of each visible sheet that holds anything."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which are not read.
        workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    allowance = _Allowance()
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state them wrongly.
            if rows := _rows(sheet.iter_rows(values_only=True), allowance):
                yield cell(0, sheet.title).text, rows


class _Allowance:
    """How many more cells may be looked at, over all the sheets."""

    def __init__(self) -> None:
        self._left = _CELLS_LIMIT

    def spend(self, cells: int) -> None:
        self._left -= cells
        if self._left < 0:
            raise RosterFileError(
                f"That workbook spans more than the limit of {_CELLS_LIMIT:,} cells: "
                "copy the names into a new one, or paste them."
            )


def _rows(sheet: Iterable[tuple[Any, ...]], allowance: _Allowance) -> list[Row]:
    rows: list[Row] = []
    for number, values in enumerate(sheet, 1):
        allowance.spend(len(values) + 1)
        if values and (row := trimmed([_cell(number, value) for value in values[:WIDEST_TABLE]])):
            rows.append(row)
            if len(rows) > ROWS_LIMIT:
                raise too_many_names()
    return rows


def _cell(row: int, value: object) -> Cell:
    if value is None:
        return Cell(row, "")
    if isinstance(value, date | time | timedelta):  # Excel turns "Mar1" into the first of March.
        return Cell(row, str(value).removesuffix(" 00:00:00"), _MADE_A_DATE)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return cell(row, str(value).replace("_x000D_", ""))
