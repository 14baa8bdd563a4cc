import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleets.coordinates import Coordinate, CoordinateError, parse_shots, suggest_shots

EXAMPLES = json.loads((Path(__file__).parents[2] / "data" / "shot-messages.json").read_bytes())


def read(message, size=15):
    return " ".join(map(str, parse_shots(message, size)))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["message"])
def test_examples(example):
    message, size = example["message"], example["size"]
    is_plain = example["expected"] != "error" and not re.search("Thanks|quote|>", message)
    suggestion = suggest_shots(message, size, 3)
    assert suggestion.certain == is_plain
    assert example["expected"] in ("error", " ".join(map(str, suggestion.shots)))
    if is_plain:
        assert read(message, size) == example["expected"]
    else:
        with pytest.raises(CoordinateError):
            read(message, size)


@pytest.mark.parametrize(
    "message",
    [
        "should I try D4 H12 M9?",
        "D4 H12, driving up the M6 tonight",
        "I have a 2 day trip",
        "> D4 H12 M9",
        "[quote]A1 B2\nD4 H12",
        "A1 B2[/quote] D4 H12",
        "[s]A1[/s] D4 H12",
        "~~A1~~ D4 H12",
        "D4 Z9",
        "D4 H120",
        "D4, 12, M9",
        "D4, 5 and 6",
        "D4\n12\nM9",
        "D4.5 H12",
        "D4 H1 2 M9",
        "Delta four, Hotle twelve",
        "4 D, 12 H, 9 M",
        "D4, H, M9",
        "D4\nH\nM9",
        "Delta four, Hotel twelv, Mike nine",
        "D4 HH12 M9",
        "D4 H1O M9",
        "D4 HI M9 andB2",
        "D4 \N{CYRILLIC CAPITAL LETTER EN}12",
        "D4 H12, back in 2d",
        "a 2 would be nice, and D4",
        "D4 H12, I'm at hotel 5 tonight",
        "D4 or D5",
        "D4 H12 M9. No wait, M10",
        "Change D4 to D5",
        "D4 -> D5",
        "A1-A3",
        "D4 H12, not M9",
        "Don't fire at M9. D4 H12",
        "A1 was a hit so A2 A3",
        "A1 hit, B2 miss\nD4 H12 M9",
        "Last round:\nA1 B2\nThis round:\nD4 H12",
        "My ship is at A1 A2 A3",
        "Great work on A1, Bob! Mine: D4 H12 M9",
        "Great work on A1, Bob!\nD4\nH12\nM9",
        "D4 H12 M9\nB12 is good for you",
        "D4 twice",
        "D4 x3",
        "D4 H12 o7",
        "R4: D4 H12",
        "K1A 9",
        "K1A-9",
        "D4 H12 K1A, 9",
    ],
)
def test_any_doubt_refuses_the_message(message):
    with pytest.raises(CoordinateError):
        read(message, 25)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("", "No shots"),
        ("my cruiser sits on B2 B3 B4", "not a plain list"),
        ("D4 Z9", "“Z9” is off the board: rows"),
        ("D4 H120", "“H120” is off the board: columns"),
        ("B2 A1 B2", "B2 is named twice"),
        ("D4 " * 3334, "10,000 characters"),
    ],
    ids=lambda value: value[:40],
)
def test_a_refusal_names_its_cause(message, cause):
    with pytest.raises(CoordinateError, match=cause):
        read(message, 25)


CELLS = st.builds(Coordinate, st.integers(0, 14), st.integers(0, 14))
FORMS = st.sampled_from(
    [
        str,
        lambda cell: str(cell).lower(),
        lambda cell: cell.spoken,
        lambda cell: f"{str(cell)[0]}-{cell.column + 1}",
        lambda cell: f"({str(cell)[0]}, {cell.column + 1})",
        lambda cell: f"[b]{cell}[/b]",
    ]
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(CELLS, min_size=1, max_size=6, unique=True),
    FORMS,
    st.sampled_from([" ", ", ", "; ", "\n", " and ", " / "]),
    st.sampled_from(["", "Round 3 shots: "]),
)
def test_a_list_of_shots_is_read_exactly(cells, form, separator, opening):
    assert parse_shots(opening + separator.join(map(form, cells)), 15) == cells


def test_cells_may_run_together():
    assert read("D4H12M9") == "D4 H12 M9"
