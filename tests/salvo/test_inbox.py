import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from salvo.rules import list_cells
from salvo.rules.pasted_orders import read_lines, read_message

NAMES = ["Ada", "K1ABC", "Dr: No", "Dr", "Zoë"]
MESSAGES = json.loads((Path(__file__).parents[1] / "data/shot-messages.json").read_text())


def read(text):
    return read_lines(text, NAMES, allowed=3, size=15)


@pytest.mark.parametrize("example", MESSAGES, ids=lambda example: example["message"])
def test_a_whole_message(example):
    reading = read_message(example["message"], 1, allowed=3, size=example["size"])
    understood = "error" if reading.problem else " ".join(map(str, reading.cells))
    assert understood == example["expected"]


def test_many_lines_in_the_ways_people_write_them():
    readings = read(
        "ada: A1 B2 C3\r\n\r\nk1-abc\tdelta four\n@ZOE：o15, a1\nDr: No: E5\nDr: Round 2: F6"
    )
    assert [
        (each.line, each.player, list_cells(each.cells), each.problem) for each in readings
    ] == [
        (1, 1, "A1, B2, C3", ""),
        (3, 2, "D4", ""),
        (4, 5, "O15, A1", ""),
        (5, 3, "E5", ""),
        (6, 4, "F6", ""),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Zoe A1 B2", "name and a colon"),
        ("D4 E5", "name and a colon"),
        ("Adda: A1", "called “Adda”"),
        ("Zoe: A1 A2 A3 A4", "4 shots"),
        ("Zoe: A1 A1", "A1 is named twice"),
        ("Zoe: A1 Z9", "Z"),
        ("Ada: B7", "more than one line"),
        ("Zoe: A1 B2, Dr: C3", "Another player's name"),
        ("Zoe: A1,k1 abc: C3", "Another player's name"),
        ("> Zoe: A1", "quoted or struck out"),
        ("- ~~Zoe: A1~~", "quoted or struck out"),
    ],
)
def test_a_line_that_cannot_be_read_is_reported_and_never_joined_to_another(line, cause):
    first, second = read(f"Ada: C1\n{line}")
    assert list_cells(first.cells) == "C1"
    assert cause in second.problem


def test_the_length_limit():
    (reading,) = read("Ada: A1\n" * 1251)
    assert "10,000 characters" in reading.problem
    assert "10,000 characters" in read_message(" " * 10_001, 1, allowed=3, size=15).problem


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*NAMES, ":", "\n", " ", "A1", "o15", "\t"]) | st.text(max_size=4)))
def test_every_line_gives_orders_or_a_problem(pieces):
    text = "".join(pieces)
    readings = read(text)
    assert len(readings) == sum(bool(line.strip()) for line in text.splitlines())
    assert all(each.problem or (each.player and 1 <= len(each.cells) <= 3) for each in readings)
