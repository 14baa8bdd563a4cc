"""CSV and xlsx downloads in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

import xlsxwriter
from django.http import HttpResponse
from django.utils.http import content_disposition_header

Row = Sequence[str | int | None]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
# Measuring a row takes as long as writing it.
_ROWS_THAT_SET_WIDTHS = 2000
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def csv_response(filename: str, rows: Iterable[Row]) -> HttpResponse:
    text = io.StringIO()
    # Quoting all text keeps a name with a semicolon whole where that is the list separator.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_defuse(value) for value in row] for row in rows)
    # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
    return _download(filename, text.getvalue().encode("utf-8-sig"), "text/csv; charset=utf-8")


def xlsx_response(filename: str, sheets: Mapping[str, Iterable[Row]]) -> HttpResponse:
    """A workbook with these sheets, each with its first row as a heading.

    Each row goes to a temporary file as it comes, so a long sheet is never in memory whole.
    """
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for title, rows in sheets.items():
            sheet = workbook.add_worksheet(title)
            for row_number, row in enumerate(rows):
                style = None if row_number else bold
                for column, value in enumerate(row):
                    # Not `write`, which takes "{=...}" for a formula whatever its options say.
                    if isinstance(value, int):
                        sheet.write_number(row_number, column, value, style)
                    elif value:
                        sheet.write_string(row_number, column, value, style)
                if row_number < _ROWS_THAT_SET_WIDTHS:
                    sheet.autofit()
            sheet.freeze_panes(1, 0)
    return _download(filename, file.getvalue(), _XLSX)


def _defuse(value: str | int | None) -> str | int | None:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _download(filename: str, content: bytes, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})
