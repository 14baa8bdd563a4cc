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
# A cell of an xlsx file with a formula and no result. Only text may have a result that is empty.
_UNCALCULATED = re.compile(
    rb'<c (?P<place>r="\w+")(?P<rest>[^<>]*)>'
    rb"<f\b[^<>]*(?:/>|>[^<]*</f>)(?P<empty><v ?/>|<v></v>)?</c>"
)


def main() -> int:
    import resource  # Windows has none, and the server's modules can be imported there.

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The system has a lower limit already, or takes none.
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    sheets, hidden = {}, set()
    try:
        book = CalamineWorkbook.from_filelike(_with_gaps_marked(sys.stdin.buffer.read()))
        for each in book.sheets_metadata:
            if each.visible != SheetVisibleEnum.Visible:
                hidden.add(each.name)
            sheet = book.get_sheet_by_name(each.name, load_merged_cells=False)
            rows = map(_texts, sheet.to_python(skip_empty_area=False, preserve_errors=True))
            sheets[each.name] = [(n, cells) for n, cells in enumerate(rows, 1) if cells]
    except (BadZipFile, zlib.error, EOFError, RuntimeError):  # The last is for a password.
        return DAMAGED
    except CalamineError as error:
        return 1 if "limit exceeded" in str(error) else DAMAGED
    output = json.dumps([(title, title in hidden, rows) for title, rows in sheets.items()])
    cells_read = sum(len(cells) for rows in sheets.values() for _, cells in rows)
    if len(sheets) > _MOST_SHEETS or cells_read > _MOST_CELLS or len(output) > _MOST_OUTPUT:
        return 1
    print(output)
    return 0


def _with_gaps_marked(content: bytes) -> io.BytesIO:
    """Calamine reads a formula with no saved result as an empty cell, so make it an error."""

    def mark(cell: re.Match[bytes]) -> bytes:
        if cell["empty"] and b't="str"' in cell["rest"]:
            return cell[0]
        return b'<c %s t="e"><v>#N/A</v></c>' % cell["place"]

    if not content.startswith(b"PK"):
        return io.BytesIO(content)
    marked = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as source, ZipFile(marked, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, _UNCALCULATED.sub(mark, source.read(name)))
    marked.seek(0)
    return marked


def _texts(row: Sequence[object]) -> list[str]:
    texts = [_text(value) for value in row]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.value if isinstance(value, CellError) else str(value)


if __name__ == "__main__":
    sys.exit(main())
