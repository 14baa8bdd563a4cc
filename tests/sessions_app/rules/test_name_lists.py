import csv
import io
import json
import re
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

from sessions_app.rules.name_lists.columns import Rank, columns_in
from sessions_app.rules.name_lists.lines import Doubt, Problem, UnreadableList
from sessions_app.rules.name_lists.names import names_in
from sessions_app.rules.name_lists.sources import read_file, read_text

DATA = Path(__file__).parents[2] / "data"
EXAMPLES = json.loads((DATA / "typed-input.json").read_bytes())
NAMES = ["K1ABC", "Zoë", "Night Owl"]
TABLE = "Email,Name,Town\na@example.org,K1ABC,Leeds\nz@example.org,Zoë,Köln\n,Night Owl,\n"
ENTITY = b'<!DOCTYPE x [<!ENTITY a "b">]>'
SHEET = "xl/worksheets/sheet1.xml"


def columns_of(source):
    return columns_in([read_text(source)] if isinstance(source, str) else read_file(source))


def lines_of(source):
    if not (columns := columns_of(source)):
        raise UnreadableList(Problem.NO_NAMES)
    return names_in(columns[0])


def undoubted(lines):
    return list(dict.fromkeys(line.text for line in lines if not line.doubt))


def ticked(source):
    assert columns_of(source)[0].rank >= Rank.WORDS, "The host would have to choose."
    return undoubted(lines_of(source))


def problem_with(source):
    with pytest.raises(UnreadableList) as refusal:
        lines_of(source)
    return refusal.value.problem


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


def ods(row="<table:table-row>", width=1):
    cell = f'<table:table-cell table:number-columns-repeated="{width}" office:value-type="string">'
    rows = "".join(
        f"{row}{cell}<text:p>{name}</text:p></table:table-cell></table:table-row>" for name in NAMES
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Net">{rows}</table:table>')
    return file.getvalue()


@pytest.mark.parametrize("example", EXAMPLES["lists"], ids=lambda example: example["text"][:30])
def test_examples(example):
    assert ticked(example["text"]) == example["ticked"]
    doubted = {line.text for line in lines_of(example["text"]) if line.doubt}
    assert doubted >= set(example.get("shown_unticked", []))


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
        "1.K1ABC\n2.Zoë\n3.Night Owl\n4.\n5. ____\n6. (open)",
        "1 K1ABC\n2 Zoë\n3 Night Owl\n4\n5",
        "1,K1ABC\n2,Zoë\n3,Night Owl\n4,\n5,\n6,\n7,",
        "Teilnehmerliste\nK1ABC (confirmed!)\nZoë - CONFIRMED ✅\nNight Owl\nThanks, all!",
        "Hi all, here is who is playing\nK1ABC\nZoë\nNight Owl\n\nReserve players\nDi",
        "K1ABC <k@example.org>, Zoë <z@example.org>, Night Owl",
        "Yes (3)\nK1ABC\nZoë\nNight Owl\n\nNo (1)\nDi",
        "✅ Going (3)\nK1ABC\nZoë\nNight Owl\n❌ Not going (1 vote)\nDi",
        "Joueurs :\n- K1ABC\n- Zoë\n- Night Owl\nRemplaçants :\n- Di",
        "１．K1ABC\n２、Zoë\n③ Night Owl",
        "19:01 K1ABC\n[19:02:30] Zoë\n7:03 PM Night Owl",
        "Friday net - Players\nK1ABC\nZoë\nNight Owl",
        "Name,Call sign\nK1ABC,\nZoë,\nNight Owl,",
        "#1 K1ABC\n#2 Zoë\n#3 Night Owl",
        "1 - K1ABC\n2 - Zoë\n3 - Night Owl\n4 -",
        "1\ufe0f\u20e3 K1ABC\n2\ufe0f\u20e3 Zoë\n3\ufe0f\u20e3 Night Owl",
        "1. K1ABC 2. Zoë 3. Night Owl",
        "-K1ABC\n-Zoë\n-Night Owl",
        "- [x] K1ABC\n- [ ] Zoë\n✅ Night Owl",
        "K1ABC\n\nZoë\n\nNight Owl",
        "**K1ABC** ✔\ufe0f\n*Zoë* [confirmed] ✅\n`Night Owl` confirmed",
        "K1ABC (Host, me)\nZoë (Guest)\nNight Owl - paid",
        "1. K1ABC - confirmed\n2. Zoë - confirmed\n3. Night Owl\n4. Di - maybe",
        "[LIST=1][*][USER=12]@K1ABC[/USER][*][color=#f00]Zoë[/color][*]Night Owl[/LIST]",
        '<ul>\n<li>K1ABC</li>\n<li><a href="/">Zo&euml;</a></li>\n<li>Night&nbsp;Owl</li>\n</ul>',
        "1. [K1ABC](https://example.org/u/1)\n2. @Zoë\n3. @Night Owl",
        "@K1ABC, @Zoë and @Night Owl",
        "@K1ABC @Zoë\n@Night Owl",
        "Who is in for Friday\n1. K1ABC\n2. Zoë\n3. Night Owl\n\nSee you",
        "## Players (3/8)\nK1ABC\nZoë\nNight Owl\n\n**Waiting list**\nDi\nEd",
        "Subs:\nDi\nPlaying:\nK1ABC\nZoë\nNight Owl\nOut:\nEd",
        "Players: K1ABC, Zoë, Night Owl\nReserves: Di, Ed",
        "Spieler:\nK1ABC\nZoë\nNight Owl\nErsatz:\nDi",
        "K1ABC\n[s]Di[/s]\nZoë\nE\u0336d\u0336\nNight Owl\nFlo ❌\nGus (reserve)\n~Hal~",
        "1. K1ABC\n2. ~~Di~~ Zoë\n~~3. Ed~~ (ill)\n4. Night Owl",
        "K1ABC – Ann – Leeds\nZoë – Bea\nNight Owl",
        "K1ABC    Leeds\nZoë      Köln\nNight Owl  York",
        "Name,Status\nK1ABC,in\nDi,withdrawn\nZoë,in\nNight Owl,\nEd,Waitlist",
        "Name,Call sign\nAnn,K1ABC\nBea,Zoë\nCy,Night Owl",
        "Név;Belépés\nK1ABC;19:00\nZoë;19:02\nNight Owl;19:05",
        "Meeting Name,Display Name,Duration\nNet,K1ABC,5 mins\nNet,Zoë,9 mins\nNet,Night Owl,1 min",
        "1. Summary\nMeeting title\tNet\nAttended participants\t3\n\n2. Participants\n"
        "Name\tFirst Join\tRole\nK1ABC\t1/2/26, 7:00 PM\tOrganizer\n"
        "Zoë (Unverified)\t1/2/26, 7:01 PM\tPresenter\nNight Owl\t1/2/26, 7:02 PM\tPresenter\n\n"
        "3. In-Meeting Activities\nName\tJoin Time\nK1ABC\t1/2/26, 7:00 PM",
        "<adif_ver:5>3.1.4<eoh>\n<call:5>K1ABC<eor><CALL:3>Zoë<eor>\n<Call:9:S>Night Owl\n<eor>",
        "<CALL:5>K1ABC<EOR>\n<CALL:4>Zoë<QTH:5>Köln<EOR><NAME:5>Jörg<CALL:9>Night Owl<EOR>",
        "One\n<EOH>\n<CALL:5>K1ABC<EOR>\nTwo\n<EOH>\n<CALL:3>Zoë<EOR><CALL:9>Night Owl",
        "<RST:40>59<CALL:5>K1ABC<EOR><QTH:1>A<QTH:1>B<CALL:3>Zoë // new\n<CALL:9>Night Owl<EOR>",
        "!!Order!!,Call,Name,Exch1,\n# Friday net\nK1ABC,Ann,CT\nZoë,Bea,NY\nNight Owl,Cy,",
        "K1ABC\nZoë\nNight Owl\nCheers, Hank",
        "K1ABC\nZoë\nNight Owl\nKind regards,\nHank",
        "K1ABC, Zoë, Night Owl\nCheers, Hank",
        "K1ABC, Zoë, Night Owl\n73, Hank",
        "Player 1,Player 2\nK1ABC,Zoë\nNight Owl,",
        "Team,Name 1,Name 2\nReds,K1ABC,Zoë\nBlues,,Night Owl",
        "K1ABC\nZoë\nDi and Ed\nNight  Owl\nFlo & Gus",
        'Name,Are you playing?\nK1ABC,Yes\nDi,No\nZoë,yes\nEd,"No, sorry"\nNight Owl,Yes',
        "Attendee Status,Name\nAttending,K1ABC\nNot Attending,Di\nAttending,Zoë\nRefunded,Ed\n"
        "Checked In,Night Owl",
        "Name;Bist du dabei?;Neu?\nK1ABC;Ja;Nein\nDi;Nein;Ja\nZoë;Ja;Nein\nNight Owl;Ja;Ja",
    ],
)
def test_lists_as_people_write_them_give_the_same_names(text):
    assert ticked(text) == NAMES


@pytest.mark.parametrize("widths", [(4, 4, 4), (5, 5, 2), (4, 5, 3), (6, 5, 1), (3, 4, 5)])
@pytest.mark.parametrize("line_end", ["\n", ",\n"])
@pytest.mark.parametrize("last", [", ", " and ", ", and "])
def test_names_with_commas_that_wrap_over_lines_are_all_ticked(widths, line_end, last):
    names = ["Ada", "Bo", "Cy", "K1A", "Ed", "Flo", "Gus", "W2B", "Ida", "Jo", "Kit", "Lu"]
    rest = iter(names)
    text = line_end.join(", ".join(next(rest) for _ in range(width)) for width in widths)
    assert ticked(text.replace(", Lu", f"{last}Lu")) == names


@pytest.mark.parametrize(
    "text", ["Ada  Lovelace", "Ada  Lovelace\nBo  Peep", "Ada  Lovelace - Hull"]
)
def test_two_spaces_do_not_cut_a_name(text):
    assert ticked(text)[0] == "Ada Lovelace"


@pytest.mark.parametrize("text", ["Ada, Bo, Cy\nDi, Ed, Flo", "Lee, Jo\nFox, Bea"])
def test_rows_of_a_few_words_may_be_names_or_a_table_so_the_host_chooses(text):
    assert columns_of(text)[0].rank < Rank.WORDS


def test_a_name_that_a_line_break_has_cut_is_unticked():
    text = "Hi all,\nAda Lee, Bo Fox, Cy Orr, Di\nRoss, Ed Wood, Flo Day, Gus Poe"
    assert [line.text for line in lines_of(text) if line.doubt] == ["Hi all", "Di", "Ross"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings(encoding):
    assert ticked(TABLE.encode(encoding)) == NAMES


def test_a_guessed_encoding_is_reported():
    [unicode], [other] = (read_file(TABLE.encode(name)) for name in ("utf-8", "cp1252"))
    assert (unicode.is_encoding_guessed, other.is_encoding_guessed) == (False, True)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "names",
    [
        ["Nick", "Ann", "Call", "No Name"],
        ["Battleship Bob", "Ada", "Nimi", "Player", "Cy"],
        ["73", "007", "462.5625"],
        ['"Ace" Bob', "Ann", "Bob @ St.Louis", "[GB] Cy", "Sub", "J. Smith", "Ed Jr."],
        ["2 Fast", "-Dash-", "=SUM(1)", "Total Eclipse"],
        ["Ann", "Smith, Jo", "K1ABC - Bea", "Jean-Luc", "K1ABC Cy"],
        ["山田", "Иван"],
    ],
)
def test_odd_names_are_kept_as_typed(names, gap):
    assert ticked(gap.join(names)) == names


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("Name,Call sign\nAnn,K1ABC", [["K1ABC"], ["Ann"]]),
        ("First name,Surname\nAnn,Lee", [["Ann Lee"], ["Ann"], ["Lee"]]),
        ("Ann\tK1ABC\nBo\tW2B", [["K1ABC", "W2B"], ["Ann", "Bo"]]),
        ("Name\nLee, Ann\nFox, Bea", [["Lee, Ann", "Fox, Bea"], ["Lee", "Fox"]]),
        ("K1A, W2B\nN3C, K4D", [["K1A", "W2B", "N3C", "K4D"], ["K1A", "N3C"]]),
        ("Al - K1A\nBo - W2B\nSubs:\nCy - N3C", [["K1A", "W2B"], ["Al", "Bo"]]),
        ("Name\nReport Card\nAl, Bo, Cy", [["Report Card", "Al, Bo, Cy"]]),
        ("Al;Member\nBo;Member", [["Al", "Bo"]]),
        ("Al, Bo, Cy\nDi, Ed", [["Al", "Bo", "Cy", "Di", "Ed"], ["Al", "Di"]]),
    ],
)
def test_the_likeliest_column_comes_first_and_the_others_are_offered(text, choices):
    assert [undoubted(names_in(column)) for column in columns_of(text)[: len(choices)]] == choices


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("Sign-up sheet\nName\nAnn\nTotal: 1", {1: "title", 2: "heading", 4: "remark"}),
        ("Email,Name,Town", {1: "heading"}),
        ("Player 1,Player 2", {1: "heading"}),
        ("Ada and Bo", {1: "several"}),
        ("[list]\n1. Ada\n2.", {1: "empty", 3: "empty"}),
        ("<CALL:3>K1A<EOR><BAND:3>40m<EOR>", {0: "heading", 2: "no_name"}),
        ("Name,Coming?\nAda,No\nBo,Maybe", {1: "heading", 2: "withdrawn", 3: "reserve"}),
        ("Name,Town\nAnn,Leeds\n,York", {1: "heading", 3: "no_name"}),
        ("Name,Town\nAnn,Leeds\nBo,Hull\nLee, Jo,York", {1: "heading", 4: "slipped"}),
        ('Al\n"Ann\nBea\nCy', {2: "garbled"}),
        ('Al\n"Ann\nBea"\nCy', {2: "garbled"}),
        ("Ann\nBea\n\nPrinted by the club secretary", {4: "remark"}),
        ("Ann\n#N/A\nZo\ufffd", {2: "garbled", 3: "garbled"}),
        ("Ann\n~~Bo~~\nReserves\nCy", {2: "withdrawn", 3: "heading", 4: "reserve"}),
    ],
)
def test_a_doubt_has_its_row_and_reason(text, doubts):
    assert {line.row: line.doubt for line in lines_of(text) if line.doubt} == doubts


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
    assert columns[1].rank < Rank.WORDS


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


def test_cells_that_a_spreadsheet_has_changed_are_pointed_out():
    lines = lines_of(workbook([["Name"], [73.0], [date(2026, 3, 1)], ["#VALUE!"], ["=A2", "Hull"]]))
    assert [line[:3] for line in lines[1:]] == [
        (2, "73", None),
        (3, "2026-03-01", Doubt.GARBLED),
        (4, "#VALUE!", Doubt.GARBLED),
        (5, "#N/A", Doubt.GARBLED),
    ]


def test_a_full_roster_is_read_and_one_more_is_refused():
    names = [f"Op {number}" for number in range(9001)]
    assert ticked("\n".join(["Name", *names[:9000]])) == names[:9000]
    for separator in ("\n", ","):
        assert problem_with(separator.join(names)) is Problem.TOO_MANY_NAMES


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "no_names"),
        (b"1.\n2.\n---", "no_names"),
        (b"a\n" * 2**20, "too_many_names"),
        (b"\xd0\xcf\x11\xe0", "not_a_list"),
        (b"%PDF-1.7", "not_a_list"),
        (b"Ann\nBea\n\x01\x02", "not_a_list"),
        (b"START-OF-LOG: 3.0\nADDRESS: 1 High St\nQSO: 7040 CW 2026-01-01 0000 K1A", "contest_log"),
        (b"QSO:  7040 CW 2026-01-01 0000 K1A 599 CT W2B 599 NY", "contest_log"),
        (b"\xef\xbb\xbfBEGIN:VCARD\r\nFN:Ada\r\nADR:;;1 High St;Leeds\r\nEND:VCARD", "vcard"),
        ("Ann\nBea".encode("utf-16")[:-1], "not_a_list"),
        (workbook([["Ann"]])[:-40], "not_a_list"),
        (with_sheet(lambda xml: ENTITY + xml.replace(b"K1ABC", b"&a;")), "not_a_list"),
        (with_sheet(lambda xml: xml.replace(b'r="A3"', b'r="XFD1048576"')), "large_workbook"),
        (with_sheet(lambda xml: xml.replace(b'r="A3"', b'r="CV500000"')), "large_workbook"),
        (ods('<table:table-row table:number-rows-repeated="20000">', 900), "large_workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(content, problem):
    assert problem_with(content) == problem


def test_a_workbook_of_too_many_cells_is_refused():
    cells = (b"<row>" + b"<c><v>1</v></c>" * 100 + b"</row>") * 4_001 + b"</sheetData>"
    content = with_sheet(lambda xml: xml.replace(b"</sheetData>", cells))
    assert problem_with(content) is Problem.LARGE_WORKBOOK


def test_a_workbook_that_unpacks_hugely_is_never_unpacked_in_the_server():
    content = with_sheet(lambda xml: xml.replace(b"K1ABC", b"K" * 30_000_000))
    tracemalloc.start()
    try:
        assert problem_with(content) is Problem.LARGE_WORKBOOK
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


SEEDED = settings(derandomize=True, max_examples=300, deadline=None)
PIECES = [
    *'\n\r\t,;|"=-1. \0é@*~(',
    *["Name", "Ann", "Email", "Total", "sep=", "Players:", "First name", "Surname", "Subs"],
    *["<eor>", "<eoh>", "<call:2>", "[s]", "[/s]", "[*]", " - ", "&#0;", "✅"],
]
SCRAPS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
BOOK = with_sheet(lambda xml: xml)


@settings(SEEDED, max_examples=15)
@given(st.integers(4, len(BOOK)))
def test_a_damaged_workbook_gives_names_or_a_refusal(at):
    with suppress(UnreadableList):
        assert lines_of(BOOK[:at] + b"\xff" + BOOK[at + 1 :])


@SEEDED
@given(st.binary() | SCRAPS.map(str.encode))
def test_any_file_gives_names_or_a_refusal(content):
    with suppress(UnreadableList):
        assert all(names_in(column) for column in columns_of(content))


@SEEDED
@given(st.text(st.characters()) | SCRAPS)
def test_any_pasted_text_gives_printable_lines_or_a_refusal(text):
    with suppress(UnreadableList):
        for column in columns_of(text):
            assert all(line.text.encode() and "\0" not in line.text for line in names_in(column))


@SEEDED
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "", "1. ", "- ", "@", "~~", "[b]", "# ", ",", "Subs: "]),
            st.sampled_from(["Ann", "Name", "Nimi", "Total", "Reserves", "Net list", "K1A", "Out"]),
            st.sampled_from(["", "", ":", ",Leeds", "\t5", " - in", "~~", " (maybe)", "\n", ";"]),
        ).map("".join),
        min_size=1,
        max_size=8,
    ).map("\n".join)
)
def test_no_line_is_lost_whichever_column_is_taken(text):
    filled = {row for row, line in enumerate(text.split("\n"), 1) if line}
    for column in columns_of(text):
        assert {line.row for line in names_in(column)} == filled


PLAIN_PIECES = [piece for piece in PIECES if piece not in {'"', "\r", "sep="} and "<" not in piece]


@SEEDED
@given(st.lists(st.sampled_from([*PLAIN_PIECES, *"\n" * 8, "Cheers", "[list]"]), max_size=40))
def test_every_line_of_any_text_is_in_the_preview(pieces):
    text = "".join(pieces)
    written = {row for row, line in enumerate(text.split("\n"), 1) if any(map(str.isalnum, line))}
    assert columns_of(text) or not written
    for column in columns_of(text):
        with suppress(UnreadableList):  # It holds only numbering, and the host is told so.
            assert {line.row for line in names_in(column)} >= written


@SEEDED
@given(
    st.lists(
        st.from_regex(r'K[a-cé,;|"]{0,6}z', fullmatch=True), min_size=1, max_size=6, unique=True
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_names_survive_any_csv_dialect(names, separator, encoding, quoting):
    file = io.StringIO()
    rows = [("No", "Name"), *enumerate(names)]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    assert ticked(file.getvalue().encode(encoding)) == names


def test_reading_needs_no_django():
    code = "import sys, sessions_app.rules.name_lists.sources; sys.exit('django' in sys.modules)"
    root = Path(__file__).parents[3]
    assert subprocess.run([sys.executable, "-c", code], cwd=root).returncode == 0
