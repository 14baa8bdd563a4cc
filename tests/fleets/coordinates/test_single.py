import csv
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleets.coordinates import Coordinate, CoordinateError, parse_coordinate

with (Path(__file__).parents[2] / "data" / "coordinates.tsv").open(encoding="utf-8") as file:
    EXAMPLES = list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["text"])
def test_examples(example):
    text, size = example["text"], int(example["size"])
    if example["expected"] == "error":
        with pytest.raises(CoordinateError):
            parse_coordinate(text, size)
    else:
        assert str(parse_coordinate(text, size)) == example["expected"]


def test_a_coordinate_counts_from_zero_and_sorts_row_by_row():
    cell = Coordinate(4, 3)
    assert (str(cell), cell.spoken, cell.index(), cell.index(15)) == ("E4", "Echo Four", 43, 63)
    assert Coordinate.from_index(63, 15) == cell
    assert Coordinate(9, 9).spoken == "Juliett Ten"
    assert Coordinate(0, 1) < Coordinate(0, 9) < Coordinate(1, 0)


def test_every_cell_is_read_back_from_both_of_its_forms():
    for index in range(25 * 25):
        cell = Coordinate.from_index(index, 25)
        assert parse_coordinate(str(cell), 25) == parse_coordinate(cell.spoken, 25) == cell


@pytest.mark.parametrize(("language", "e4"), [("es", "Echo cuatro"), ("de", "Echo vier")])
def test_every_cell_is_read_back_from_another_language(language, e4):
    assert Coordinate(4, 3).spoken_in(language) == e4
    for index in range(26 * 26):
        cell = Coordinate.from_index(index, 26)
        assert parse_coordinate(cell.spoken_in(language), 26) == cell


@pytest.mark.parametrize(
    "alphabet",
    [
        "Able Baker Charlie Dog Easy Fox George How Item Jig King Love Mike Nan Oboe Peter Queen "
        "Roger Sugar Tare Uncle Victor William X-ray Yoke",
        "Ace Beer Charlie Don Edward Freddie George Harry Ink Johnnie King London Monkey Nuts",
        "Adam Boy Charles David Edward Frank George Henry Ida John King Lincoln Mary Nora Ocean",
        "Amsterdam Baltimore Casablanca Denmark Edison Florida Gallipoli Havana Italia Jerusalem",
        "America Boston Canada Denmark England France Germany Honolulu Italy Japan Kilowatt",
        "ay bee sea dee ee eff gee aitch eye jay kay el em en oh pea queue are ess tea you",
    ],
)
def test_other_alphabets(alphabet):
    for row, word in enumerate(alphabet.split()):
        assert parse_coordinate(f"{word} 7", 25) == Coordinate(row, 6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("row E, column 4", "E4"),
        ("E as in Echo, 4", "E4"),
        ("E for Echo four", "E4"),
        ("E for", "E4"),
        ("Echo dash four", "E4"),
        ("four echo", "E4"),
        ("\ufeffE\u200b4\u00a0", "E4"),
        ("E٤", "E4"),
        ("Fox trot won", "F1"),
        ("Juliet one oh", "J10"),
        ("Juliett unaone nadazero", "J10"),
        ("Echo zero four", "E4"),
        ("New York 3", "N3"),
        ("x ray twenty one", "X21"),
        ("Tango two zero", "T20"),
        ("Echo fow-er", "E4"),
        ("Ho-tel nin-er", "H9"),
        ("Del-ta sev-en", "D7"),
        ("ECK-OH FOW ER", "E4"),
        ("JEW-LEE-ETT WUN ZE-RO", "J10"),
        ("ROW-ME-OH TOO", "R2"),
        ("In-di-a kar-tay-fower", "I4"),
        ("Delta zwei", "D2"),
        ("Golf fuenf", "G5"),
        ("Papa dieciseis", "P16"),
        ("Juliett uno cero", "J10"),
        ("fila efe, columna tres", "F3"),
        ("Emil zwölf", "E12"),
    ],
)
def test_other_ways_to_say_it(text, expected):
    assert str(parse_coordinate(text, 25)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  ", "Give a row letter"),
        ("K1", "rows run from A to J"),
        ("A11", "columns run from 1 to 10"),
        ("A" + "9" * 5000, "columns run from 1 to 10"),
        ("Echo zwölf", "columns run from 1 to 10"),
        ("DE4", "“DE” is not"),
        ("Echo", "no column"),
        ("10", "no row"),
        ("E4 E5", "single coordinate"),
        ("J1O", "single coordinate"),
        ("J1.0", "more than one number"),
        ("Echo to 4", "more than one number"),
        ("Banana 4", "“Banana” is not"),
        ("A1²", "“²” is not"),
        ("\N{CYRILLIC CAPITAL LETTER VE}4", "Latin letters"),
        ("E4" + " " * 10_000, "10,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(CoordinateError, match=cause) as refusal:
        parse_coordinate(text)
    assert len(str(refusal.value)) < 150


PIECES = [*"AEJKae014 -,.\n\0", "echo", "for", "as", "in", "one", "oh", "twenty", "row", "x", "ray"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text(st.characters()) | st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_any_text_gives_a_cell_on_the_board_or_a_printable_refusal(text):
    try:
        cell = parse_coordinate(text)
    except CoordinateError as refusal:
        message = str(refusal).encode()
        assert message.endswith(b".")
        assert b"\0" not in message
    else:
        assert cell.row in range(10)
        assert cell.column in range(10)
