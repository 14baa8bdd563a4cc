import csv
import io
import struct
import subprocess
import sys
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from sessions_app.roster_files import SIZE_LIMIT, RosterFileError, read_file, read_text, review

NAMES = ["K1ABC", "Zoë", "Night Owl"]
TABLE = "Email,Name,Town\na@example.org,K1ABC,Leeds\nz@example.org,Zoë,Köln\n,Night Owl,\n"
SHEET = "xl/worksheets/sheet1.xml"


def texts(reading):
    return [name.text for name in reading.names]


def faults(name_list, roster=(), room=9000):
    lines = review(name_list.chosen.names, dict(roster), room)
    return {line.row: line.fault for line in lines if line.fault}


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


@pytest.mark.parametrize(
    "text",
    [
        "K1ABC\nZoë\nNight Owl",
        "\n  K1ABC \r\n\r\nZoe\u0308\rNight\u00a0 Owl\n\n",
        "K1ABC, Zoë, Night Owl",
        "K1ABC; Zoë; Night Owl;",
        "K1ABC\tZoë\tNight Owl",
        "Players: K1ABC, Zoë and Night Owl",
        "K1ABC,\nZoë,\nNight Owl",
        "- K1ABC\n* Zoë\n•\tNight Owl",
        "1. K1ABC\n2) Zoë\n10. Night Owl",
        "1 K1ABC\n2 Zoë\n3 Night Owl",
        "1.\tK1ABC\n2.\tZoë\n3.\tNight Owl",
        "Tonight's players:\nK1ABC\nZoë\nNight Owl",
        "Tuesday net sign-ups\n\nK1ABC\nZoë\nNight Owl\nTotal: 3",
        "Players\nCall sign\nK1ABC\nZoë\nNight Owl",
        "```\nName,\nK1ABC,\nZoë,\nNight Owl,\n```",
        TABLE,
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        "sep=;\n" + TABLE.replace(",", ";"),
        "Tuesday net, week 4\n,,\n" + TABLE + ",,\n,,\n",
        "Players\n" + TABLE,
        "1,K1ABC,a@example.org,yes\n2,Zoë,z@example.org,no\n3,Night Owl,,yes",
        "Name;Fee\nK1ABC;1,50\nZoë;2,00\nName;Fee\nNight Owl;0,50\nTotal;4,00",
        "Name,Radio name\nAnn,K1ABC\nBea,Zoë\nCy,Night Owl",
        "Timestamp,What is your nickname?\n1/2/26,K1ABC\n1/2/26,Zoë\n1/2/26,Night Owl",
        'Name,Notes\nK1ABC,"two\nlines, ""quoted"""\n"Zoë",\n="Night Owl",',
        "| No | Name |\n|---|:--|\n| 1 | K1ABC |\n| 2 | Zoë |\n| 3 | Night Owl |",
    ],
)
def test_lists_as_people_write_them_give_the_same_names(text):
    name_list = read_text(text)
    assert texts(name_list.chosen) == NAMES
    assert faults(name_list) == {}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings(encoding):
    reading = read_file(TABLE.encode(encoding)).chosen
    assert texts(reading) == NAMES
    assert any("Windows-1252" in note for note in reading.notes) == (encoding == "cp1252")


@pytest.mark.parametrize(
    "names",
    [
        ["Ann", "Nick", "Call", "No Name"],
        ["73", "007"],
        ['"Ace" Bob', "Ann"],
        ["Salt and Pepper"],
        ["2 Fast", "-Dash-", "=SUM(1)"],
        ["山田", "Иван"],
    ],
)
def test_odd_names_are_kept_as_typed(names):
    assert texts(read_text("\n".join(names)).chosen) == names


def test_under_a_lone_heading_a_comma_is_part_of_the_name():
    assert texts(read_text("Name\nAnn\nSmith, Jo\nBea").chosen) == ["Ann", "Smith, Jo", "Bea"]


def test_what_is_left_out_is_said():
    [note] = read_text("Sign-up sheet\nName\nAnn\nTotal: 1").chosen.notes
    assert "row 1 (“Sign-up sheet”) and row 4 (“Total: 1”)" in note


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("Name,Call sign\nAnn,K1ABC", [["Ann"], ["K1ABC"]]),
        ("First name,Surname\nAnn,Lee", [["Ann"], ["Ann Lee"], ["Lee"]]),
        ("Name,Town\n,Leeds", [["Leeds"]]),
        (
            "Lee, Ann\nFox, Bea",
            [
                ["Lee", "Fox"],
                ["Ann", "Bea"],
                ["Lee, Ann", "Fox, Bea"],
                ["Lee", "Ann", "Fox", "Bea"],
            ],
        ),
        ("Al;Member\nBo;Member", [["Al", "Bo"], ["Member"] * 2, ["Al", "Member", "Bo", "Member"]]),
    ],
)
def test_an_unclear_name_column_is_offered_as_a_choice(text, choices):
    name_list = read_text(text)
    assert name_list.chosen is None
    assert [texts(reading) for reading in name_list.readings] == choices


@pytest.mark.parametrize(
    ("text", "row", "cause"),
    [
        ("Ann\n\n" + "x" * 41, 3, "40 characters"),
        ("Ann\nann@example.org\nBea", 2, "e-mail address"),
        ("K1ABC\nAnn\nk1-abc", 3, "same name as K1ABC, in row 1"),
        ("Name,Town\nAnn,Leeds\n,York", 3, "no name"),
        ("Name,Town\nAnn,Leeds\nLee, Jo,York", 3, "more cells"),
        ('Name\n"Ann\nBea\nCy', 2, "never closed"),
        ('Name\n"Ann\nBea"\nCy', 2, "several lines"),
        ("Ann\nName\nZoë", 1, "above the header"),
        ("Ann\nBea\n\nPrinted by the club secretary", 4, "stands apart"),
        ("Ann\n#N/A", 2, "error"),
        ("Ann\nZo\ufffd", 2, "lost"),
    ],
)
def test_a_fault_names_its_row_and_cause(text, row, cause):
    found = faults(read_text(text))
    assert list(found) == [row]
    assert cause in found[row]


def test_only_names_that_can_be_added_use_up_the_room():
    assert faults(read_text("zoe\nAnn\nBea"), {"zoe": "Zoë"}, room=1) == {
        1: "Zoë is already on the roster.",
        3: "There is no room: the roster holds 2 at most.",
    }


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
    ],
    ids=["column", "row", "title", "second sheet", "hidden sheet", "wrong size", "far empty row"],
)
def test_workbooks(content):
    assert texts(read_file(content).chosen) == NAMES


def test_two_sheets_of_names_are_a_choice():
    name_list = read_file(workbook([["Name"], ["Ann"]], [["Name"], ["Bea"]]))
    assert name_list.chosen is None
    assert [r.label for r in name_list.readings] == [
        "Name, on sheet Sheet",
        "Name, on sheet Sheet1",
    ]


def test_cells_that_a_spreadsheet_has_changed_are_pointed_out():
    name_list = read_file(workbook([["Name"], [73.0], [date(2026, 3, 1)], ["=A2"]]))
    assert texts(name_list.chosen)[0] == "73"
    assert list(faults(name_list)) == [3, 4]
    assert "formula" in faults(name_list)[4]


def test_a_full_roster_is_read_and_one_more_is_refused():
    names = [f"Op {number}" for number in range(9001)]
    assert texts(read_text("\n".join(["Name", *names[:9000]])).chosen) == names[:9000]
    for separator in ("\n", ","):
        with pytest.raises(RosterFileError, match="9,000 names"):
            read_text(separator.join(names))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "No names"),
        (b"Name,Email\n", "No names"),
        (b"a" * (SIZE_LIMIT + 1), "2 MB"),
        (b"a\n" * (SIZE_LIMIT // 2), "9,000 names"),
        (b"\xd0\xcf\x11\xe0", "old Office file"),
        (b"%PDF-1.7", "PDF"),
        (b"Ann\nBea\n\x01\x02", "Row 3"),
        ("Ann\nBea".encode("utf-16")[:-1], "row 2"),
        (workbook([["Ann"]])[:-40], "not a readable xlsx"),
        (with_sheet(lambda xml: b'<!DOCTYPE x [<!ENTITY a "b">]>' + xml), "not a readable xlsx"),
        (with_sheet(lambda xml: xml.replace(b'<row r="3"', b'<row r="9999999999"')), "cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(content, cause):
    with pytest.raises(RosterFileError, match=cause):
        read_file(content)


@pytest.mark.parametrize(
    ("stated_size", "cause"), [(4_000_000_000, "20 MB"), (1000, "not a readable xlsx")]
)
def test_a_workbook_that_unpacks_hugely_is_never_unpacked(stated_size, cause):
    content = bytearray(with_sheet(lambda xml: xml + b" " * 30_000_000))
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, stated_size)
    tracemalloc.start()
    try:
        with pytest.raises(RosterFileError, match=cause):
            read_file(bytes(content))
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


SEEDED = settings(derandomize=True, max_examples=300, deadline=None)
PIECES = [*'\n\r\t,;|"=-1. \0é', "Name", "Ann", "Email", "Total", "sep=", "Players:", "First name"]
BOOK = with_sheet(lambda xml: xml)


@SEEDED
@given(
    st.binary()
    | st.lists(st.sampled_from(PIECES), max_size=25).map(lambda parts: "".join(parts).encode())
    | st.integers(0, len(BOOK)).map(lambda at: BOOK[:at] + b"\xff" + BOOK[at + 1 :])
)
def test_any_file_gives_names_or_a_refusal(content):
    with suppress(RosterFileError):
        for reading in read_file(content).readings:
            assert any(texts(reading))
            assert len(review(reading.names, {}, 10)) == len(reading.names)


@SEEDED
@given(st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_pasted_text_gives_names_or_a_refusal(text):
    with suppress(RosterFileError):
        assert all(any(texts(reading)) for reading in read_text(text).readings)


@SEEDED
@given(
    st.lists(st.from_regex(r'K[a-cé,;|"]{0,6}z', fullmatch=True), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_names_survive_any_csv_dialect(names, separator, encoding, quoting):
    file = io.StringIO()
    rows = [("No", "Name"), *enumerate(names)]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    assert texts(read_file(file.getvalue().encode(encoding)).chosen) == names


def test_reading_needs_no_django():
    code = "import sys, sessions_app.roster_files; sys.exit('django' in sys.modules)"
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", code], cwd=root).returncode == 0
