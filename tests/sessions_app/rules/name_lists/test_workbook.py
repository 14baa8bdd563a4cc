import csv
import io
import re
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from sessions_app.rules.name_lists.lines import Doubt, UnreadableList
from sessions_app.rules.name_lists.names import names_in
from tests.sessions_app.rules.name_lists.reading import (
    DATA,
    NAMES,
    SEEDED,
    TABLE,
    columns_of,
    lines_of,
    problem_with,
    ticked,
    undoubted,
)

ENTITY = b'<!DOCTYPE x [<!ENTITY a "b">]>'
SHEET = "xl/worksheets/sheet1.xml"


def workbook(*sheets, hidden=()):
    book, file = Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        sheet.sheet_state = "hidden" if number in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def with_sheet(change):
    """A workbook of NAMES whose sheet's XML has been changed."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook([[name] for name in NAMES]))) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in sorted(source.namelist(), key=lambda name: name == SHEET):
            target.writestr(name, change(source.read(name)) if name == SHEET else source.read(name))
    return file.getvalue()


def ods(row="<table:table-row>", width=1, last=""):
    cell = f'<table:table-cell table:number-columns-repeated="{width}" office:value-type="string">'
    rows = "".join(
        f"{row}{cell}<text:p>{name}</text:p></table:table-cell></table:table-row>" for name in NAMES
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Net">{rows}{last}</table:table>')
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        workbook([[name] for name in NAMES]),
        workbook([NAMES]),
        workbook([["Net"], [], [None, "No", "Name"], *([None, 1, name] for name in NAMES)]),
        workbook([["Fill in the next sheet"]], list(csv.reader(io.StringIO(TABLE)))),
        workbook([[name] for name in NAMES], [["Name"], ["Old"]], hidden=[1]),
        with_sheet(lambda xml: xml.replace(b'ref="A1:A3"', b'ref="A1:A1"')),
        with_sheet(lambda xml: xml.replace(b"</sheetData>", b'<row r="1048576"/></sheetData>')),
        ods(),
        (DATA / "names.xls").read_bytes(),
    ],
    ids=[
        "column",
        "row",
        "title",
        "second-sheet",
        "hidden-sheet",
        "wrong-size",
        "far-empty-row",
        "ods",
        "xls",
    ],
)
def test_workbooks(content):
    assert ticked(content) == NAMES


@pytest.mark.slow
def test_a_full_roster_with_ten_columns_is_read_from_a_workbook():
    rows = [[f"Op {row}-{column}" for column in range(10)] for row in range(9000)]
    assert ticked(workbook([["Name", *"ABCDEFGHI"], *rows])) == [row[0] for row in rows]


def test_two_sheets_of_names_are_both_offered():
    columns = columns_of(workbook([["Name"], ["Ann"]], [["Name"], ["Bea"]]))
    offered = [(column.sheet.title, undoubted(names_in(column))) for column in columns]
    assert offered == [("Sheet", ["Ann"]), ("Sheet1", ["Bea"])]


def test_a_hidden_sheet_is_offered_after_the_others():
    columns = columns_of(workbook([["Ann"], ["Bea"]], [["Call sign"], ["K1AAA"]], hidden=[1]))
    assert [undoubted(names_in(column)) for column in columns] == [["Ann", "Bea"], ["K1AAA"]]


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        (b'<c r="A2"><f>B9</f><v/></c>', ["#N/A"]),
        (b'<c r="A2" t="str"><f t="shared" si="0"/></c>', ["#N/A"]),
        (b'<c r="A2" t="str"><f>B9</f><v>Bo</v></c>', ["Bo"]),
        (b'<c r="A2" t="str"><f>""</f><v></v></c>', []),
    ],
)
def test_a_formula_is_shown_even_if_no_result_was_saved(cell, read):
    content = with_sheet(lambda xml: re.sub(rb'<c r="A2".*?</c>', cell, xml))
    assert [line.text for line in lines_of(content) if line.row == 2] == read


@pytest.mark.parametrize(
    ("rest", "read"),
    [
        ("/>", ["#N/A"]),
        ("></table:table-cell>", ["#N/A"]),
        (' office:value-type="string"><text:p>Bo</text:p></table:table-cell>', ["Bo"]),
        ("><text:p/></table:table-cell>", []),
    ],
)
def test_so_is_a_formula_in_ods(rest, read):
    row = f'<table:table-row><table:table-cell table:formula="of:=[.B9]"{rest}</table:table-row>'
    assert [line.text for line in lines_of(ods(last=row)) if line.row == 4] == read


def test_so_is_a_formula_in_xls():
    lines = lines_of((DATA / "formula.xls").read_bytes())
    assert [line[:3] for line in lines] == [
        (1, "Ann", None),
        (2, "#N/A", Doubt.GARBLED),
        (4, "Cy", None),
    ]


def test_cells_that_a_spreadsheet_has_changed_are_pointed_out():
    lines = lines_of(workbook([["Name"], [73.0], [date(2026, 3, 1)], ["#VALUE!"], ["=A2", "Hull"]]))
    assert [line[:3] for line in lines[1:]] == [
        (2, "73", None),
        (3, "2026-03-01", Doubt.GARBLED),
        (4, "#VALUE!", Doubt.GARBLED),
        (5, "#N/A", Doubt.GARBLED),
    ]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"\xd0\xcf\x11\xe0", "not_a_list"),
        (workbook([["Ann"]])[:-40], "not_a_list"),
        (with_sheet(lambda xml: ENTITY + xml.replace(b"K1ABC", b"&a;")), "not_a_list"),
        (with_sheet(lambda xml: xml.replace(b'r="A3"', b'r="XFD1048576"')), "large_workbook"),
        (with_sheet(lambda xml: xml.replace(b'r="A3"', b'r="CV500000"')), "large_workbook"),
        (ods('<table:table-row table:number-rows-repeated="20000">', 900), "large_workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_workbook_that_cannot_be_read_is_refused_with_the_cause(content, problem):
    assert problem_with(content) == problem


def test_a_workbook_of_too_many_cells_is_refused():
    cells = (b"<row>" + b"<c><v>1</v></c>" * 100 + b"</row>") * 4_001 + b"</sheetData>"
    content = with_sheet(lambda xml: xml.replace(b"</sheetData>", cells))
    assert problem_with(content) == "large_workbook"


def test_a_workbook_that_unpacks_hugely_is_never_unpacked_in_the_server():
    content = with_sheet(lambda xml: xml.replace(b"K1ABC", b"K" * 30_000_000))
    tracemalloc.start()
    try:
        assert problem_with(content) == "large_workbook"
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


BOOK = with_sheet(lambda xml: xml)


@settings(SEEDED, max_examples=15)
@given(st.integers(4, len(BOOK)))
def test_a_damaged_workbook_gives_names_or_a_refusal(at):
    with suppress(UnreadableList):
        assert lines_of(BOOK[:at] + b"\xff" + BOOK[at + 1 :])
