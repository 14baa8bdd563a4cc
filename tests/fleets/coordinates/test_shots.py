import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleets.coordinates import Coordinate, CoordinateError, parse_shots

EXAMPLES = json.loads((Path(__file__).parents[2] / "data" / "shot-messages.json").read_bytes())


def read(message, size=15):
    return " ".join(map(str, parse_shots(message, size)))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["message"])
def test_examples(example):
    if example["expected"] == "error":
        with pytest.raises(CoordinateError):
            read(example["message"], example["size"])
    else:
        assert read(example["message"], example["size"]) == example["expected"]


SAME_THREE_SHOTS = [
    "D4H12M9",
    "D 4 H 12 M 9",
    "d 4, h 12 and m 9 please",
    "D4-H12-M9",
    "D.4 H.12 M.9",
    "D:4 H:12 M:9",
    "4D 12H 9M",
    "4d, 12h, 9m",
    "[D4] [H12] [M9]",
    "[D][4] [H][12] [M][9]",
    "'D4','H12','M9'",
    "**D4** _H12_ `M9`",
    "||D4 H12 M9||",
    "Ｄ４，Ｈ１２、Ｍ９",
    "D4 n H12 n M9",
    "D4 & H12 + M9",
    "- D4\n- H12\n- M9",
    "1) D4 2) H12 3) M9",
    "1. D 4 2. H 12 3. M 9",
    "1.D4\n2.H12\n3.M9",
    "1 D4\n2 H12\n3 M9",
    "1 - D4\n2 - H12\n3 - M9",
    "#1 D4 #2 H12 #3 M9",
    "① D4 ② H12 ③ M9",
    "a) D4\nb) H12\nc) M9",
    "Shot 1: D4, shot 2: H12, shot 3: M9",
    "1st D4, 2nd H12, 3rd M9",
    "My shots are 1. D4 2. H12 3. M9",
    "My 3 shots for round 12 are D4, H12, M9",
    "Round 4 D4 H12 M9",
    "Round 4\nD4\nH12\nM9",
    "Shots for round four - D4 H12 M9",
    "row D column 4, row H column 12, row M column 9",
    "Delta for, Hotel one two, Mike nine",
    "delta four hotel twelve mike niner over",
    "Delta4 Hotel-12 Mike 9",
    "David 4, Henry 12, Mary 9",
    "dee four, aitch twelve, em nine",
    "[list=1][*]D4[*]H12[*]M9[/list]",
    "[color=#a1b2c3][size=4]D4 H12 M9[/size][/color]",
    "[b]D4 H12 M9",
    "<p>D4<br>H12&nbsp;<b>M9</b></p>",
    '[QUOTE="K9, post: 12"]A1 [quote]B2[/quote] C3[/QUOTE]D4 H12 M9',
    "<blockquote>A1</blockquote>D4 H12 M9",
    "D4 H12 M9\n\nOn Mon, 4 May 2026 at 9:15, K9 <k9@example.org> wrote:\n> A1 hit\n>> B2",
    "D4 H12 M9 https://example.org/t/a1?b2 [img]https://example.org/c3.png[/img]",
    "I have a 2 day trip, so here they are early: D4 H12 M9",
    "A 3-hour drive ahead. D4 H12 M9",
    "It's 5 past, I'm 2 hours late, sorry! D4 H12 M9",
    "Thanks Mike for running this. D4 H12 M9",
    "D4 H12 M9. Good luck to you too!",
    "D4 H12 M9. I won the last game",
    "I want to be one of the survivors: D4 H12 M9",
    "There are 3 ships left. D4 H12 M9",
    "D4 H12 M9 :D <3",
    "D4 H12 M9\nP.S. 2 more days until I'm back at 7 p.m.",
    "D4 H12 M9\n73 de K1ABC",
    "D4 H12 M9 73",
    "D4 H12 M9\nMike",
    "[25/12/2026, 10:04] Anna: D4 H12 M9",
    "@moderator D4 H12 M9, see you at 7pm",
    "Not sure about these, but D4 H12 M9",
    "Missed everything last round, so D4 H12 M9",
    "Please change my shots to D4 H12 M9 instead",
    "First D4. Then I'll try H12. And finally M9!",
    "D4 (a hunch), H12 (near the edge) and M9",
    "@moderator 1. D4 2. H12 3. M9",
    "D4\nH12\nM9, just a hunch",
    "Time for plan B: D4 H12 M9",
]


@pytest.mark.parametrize("size", [15, 25])
@pytest.mark.parametrize("message", SAME_THREE_SHOTS)
def test_ways_to_send_the_same_three_shots(message, size):
    assert read(message, size) == "D4 H12 M9"


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("B2 A1 B2", "B2 A1 B2"),
        ("a 2, i 5 and b 3", "A2 I5 B3"),
        ("A 1. B 2. C 3.", "A1 B2 C3"),
        ("I'll take A 2 and I 5", "A2 I5"),
        ("[B] 4, [I] 5", "B4 I5"),
        ("A1 X3 O7 R4", "A1 X3 O7 R4"),
        ("X-ray twenty-one, Yankee two five", "X21 Y25"),
        ("Kilo 1 2, Juliet 1 0", "K12 J10"),
        ("Delta two for me", "D2"),
    ],
)
def test_shots_that_look_like_something_else(message, expected):
    assert read(message, 25) == expected


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("", "No shots"),
        ("I have a 2 day trip", "No shots"),
        ("> D4 H12 M9", "outside the quoted text"),
        ("[quote]A1 B2\nD4 H12", "quote tag"),
        ("A1 B2[/quote] D4 H12", "quote tag"),
        ("[s]A1[/s] D4 H12", "struck out"),
        ("~~A1~~ D4 H12", "struck out"),
        ("D4 Z9", "“Z9” is off the board"),
        ("D4 H120", "“H120” is off the board"),
        ("D4, 12, M9", "“12” has no row"),
        ("D4, 5 and 6", "“5” has no row"),
        ("D4\n12\nM9", "“12” has no row"),
        ("D4.5 H12", "“5” has no row"),
        ("D4 H1 2 M9", "“2” has no row"),
        ("Delta four, Hotle twelve", "“twelve” has no row"),
        ("4 D, 12 H, 9 M", "has no"),
        ("D4, H, M9", "“H” has no column"),
        ("D4\nH\nM9", "“H” has no column"),
        ("Delta four, Hotel twelv, Mike nine", "“Hotel” has no column"),
        ("D4 HH12 M9", "mistyped"),
        ("D4 H1O M9", "mistyped"),
        ("D4 HI M9 andB2", "mistyped"),
        ("D4and H12", "mistyped"),
        ("D4 \N{CYRILLIC CAPITAL LETTER EN}12", "Latin letters"),
        ("D4 H12, back in 2d", "“2d” is a shot"),
        ("a 2 would be nice, and D4", "“a 2” is a shot"),
        ("D4 H12, I'm at hotel 5 tonight", "“hotel 5” is a shot"),
        ("D4 or D5", "both meant"),
        ("D4 H12 M9. No wait, M10", "both meant"),
        ("Change D4 to D5", "both meant"),
        ("D4 -> D5", "both meant"),
        ("A1-A3", "range"),
        ("D4 H12, not M9", "whether to fire"),
        ("Don't fire at M9. D4 H12", "whether to fire"),
        ("A1 was a hit so A2 A3", "remark"),
        ("A1 hit, B2 miss\nD4 H12 M9", "remark"),
        ("Last round:\nA1 B2\nThis round:\nD4 H12", "remark"),
        ("My ship is at A1 A2 A3", "remark"),
        ("Great work on A1, Bob! Mine: D4 H12 M9", "remark"),
        ("Great work on A1, Bob!\nD4\nH12\nM9", "remark"),
        ("D4 H12 M9\nB12 is good for you", "remark"),
        ("D4 twice", "repeated"),
        ("D4 x3", "“x3” is a shot"),
        ("D4 H12 o7", "“o7” is a shot"),
        ("R4: D4 H12", "“R4” is a shot"),
        ("D4 " * 3334, "10,000 characters"),
    ],
    ids=lambda value: value[:40],
)
def test_a_doubt_refuses_the_message_and_names_its_cause(message, cause):
    with pytest.raises(CoordinateError, match=cause):
        read(message, 25)


CELLS = st.builds(Coordinate, st.integers(0, 24), st.integers(0, 24))
FORMS = st.sampled_from(
    [
        str,
        lambda cell: str(cell).lower(),
        lambda cell: cell.spoken,
        lambda cell: f"{str(cell)[0]} {cell.column + 1}",
        lambda cell: f"({str(cell)[0]}, {cell.column + 1})",
        lambda cell: f"[b]{cell}[/b]",
    ]
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(CELLS, min_size=1, max_size=6),
    FORMS,
    st.sampled_from([" ", ", ", "; ", "\n", " and ", " / "]),
    st.sampled_from(["", "Round 3: ", "[quote]A1[/quote]", "I have a 2 day trip. "]),
    st.sampled_from(["", ". Thanks!", "\n73, K1ABC"]),
)
def test_a_list_of_shots_is_read_exactly(cells, form, separator, opening, ending):
    assert parse_shots(opening + separator.join(map(form, cells)) + ending, 25) == cells


PIECES = [
    *"AaIDx0149 ,.:-\n>@#²\0",
    *["D4", " for ", " one ", " echo ", " are ", " and ", " not ", " as in ", " column "],
    *["[quote]", "[/quote]", "[b]", "~~", "&#0;", "&#xd800;"],
]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_message_gives_shots_on_the_board_or_a_refusal(message):
    with suppress(CoordinateError):
        shots = parse_shots(message, 15)
        assert shots
        assert all(shot.row in range(15) and shot.column in range(15) for shot in shots)
