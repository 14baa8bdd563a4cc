"""A program that reads a workbook on its standard input, and prints its sheets as JSON.

It runs as a process of its own, with little memory. Calamine sets room aside for every cell between
a sheet's corners and aborts if there is none, so a tiny file could otherwise end the server.
"""

import io
import json
import re
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

DAMAGED = 3  # An exit status. Any other failure means that the workbook is too large.
_MOST_MEMORY = 256 * 2**20
_MOST_SHEETS = 100
_MOST_CELLS = 400_000
_MOST_OUTPUT = 10 * 2**20
# A formula with no saved result, in xlsx and in ods. Only text may have a result that is empty.
_UNCALCULATED_XLSX = re.compile(
    rb'<c (r="\w+")(?>[^<>]*?(t="str")|)[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)'
    rb"(?(2)|(?:<v ?/>|<v></v>)?)</c>"
)
_UNCALCULATED_ODS = re.compile(
    rb"<table:table-cell (?![^<>]*value-type)(?=[^<>]*+(?:(?<=/)|>(?=</)))(?=[^<>]*:formula=)"
)


def main() -> int:
    import resource  # Windows has none, and the server's modules can be imported there.

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The system has a lower limit already, or takes none.
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    sheets, content = [], sys.stdin.buffer.read()
    is_xls = not content.startswith(b"PK")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content) if is_xls else _marked(content))
        for each in book.sheets_metadata:
            sheet = book.get_sheet_by_name(each.name, load_merged_cells=False)
            values = sheet.to_python(False, preserve_errors=True, empty_as_none=True)
            rows = (_texts(row, is_xls) for row in values)
            filled = [(number, cells) for number, cells in enumerate(rows, 1) if cells]
            sheets.append((each.name, each.visible != SheetVisibleEnum.Visible, filled))
    except (BadZipFile, zlib.error, EOFError, RuntimeError):  # The last is for a password.
        return DAMAGED
    except CalamineError as error:
        return 1 if "limit exceeded" in str(error) else DAMAGED
    output = json.dumps(sheets)
    cells_read = sum(len(cells) for *_, filled in sheets for _, cells in filled)
    if len(sheets) > _MOST_SHEETS or cells_read > _MOST_CELLS or len(output) > _MOST_OUTPUT:
        return 1
    print(output)
    return 0


def _marked(content: bytes) -> io.BytesIO:
    """Calamine reads a formula with no saved result as an empty cell, so make it an error."""
    marked = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as source, ZipFile(marked, "w") as copy:
        for name in source.namelist():
            part = _UNCALCULATED_XLSX.sub(rb'<c \1 t="e"><v>#N/A</v></c>', source.read(name))
            error = rb'\g<0>office:value-type="string" office:string-value="#N/A" '
            copy.writestr(name, _UNCALCULATED_ODS.sub(error, part))
    return io.BytesIO(marked.getvalue())


def _texts(row: Sequence[object], is_xls: bool) -> list[str]:
    texts = ["" if value is None else _text(value) for value in row]
    if is_xls and not any(texts):  # There, a formula with no saved result is empty text.
        texts = ["" if value is None else "#N/A" for value in row]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.value if isinstance(value, CellError) else str(value)


if __name__ == "__main__":
    sys.exit(main())
