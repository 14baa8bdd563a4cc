import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleets.coordinates import Coordinate, suggest_shots

EXAMPLES = json.loads((Path(__file__).parents[2] / "data" / "typed-input.json").read_bytes())
SEEDED = settings(derandomize=True, max_examples=300, deadline=None)


def read(message, size=15, allowed=3):
    suggestion = suggest_shots(message, size, allowed)
    return " ".join(map(str, suggestion.shots)), suggestion.certain


@pytest.mark.parametrize("example", EXAMPLES["messages"], ids=lambda example: example["message"])
def test_examples(example):
    shots, certain = read(example["message"])
    assert example["shots"] in (None, shots)
    assert example["certain"] in (None, certain)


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
def test_ways_to_send_the_same_three_shots(size):
    assert [m for m in SAME_THREE_SHOTS if read(m, size)[0] != "D4 H12 M9"] == []


@pytest.mark.parametrize(
    "message",
    [
        "d4 h12 m9",
        "D4 h12 m9.",
        " D4;H12;M9\r\n",
        "D4\r\nH12\r\nM9",
        "D4\tH12\tM9",
        "D-4, H-12, and M-9",
        "D 4 H 12 M 9",
        "Ｄ４ Ｈ１２ Ｍ９",
        "D4 / H12 / M9",
        "D4/H12/M9",
        "**D4 H12 M9**",
        "Shots: **D4**, **H12**, **M9**",
        "[B]D4, H12, M9[/B]",
        "D4 **H12** M9",
        "**D4, H12** and M9",
        "[b]D4[/b], H12, [i]M9[/i]",
        "D4 <strong>H12</strong> M9",
        "*D4* _H12_ __M9__",
        "**My shots:** D4 H12 M9",
        "1. **D4**\n2. H12\n3. ***M9***",
        "* D4\n* **H12**\n* M9",
        "Orders:\n1. D4\n2. H12\n3. M9",
        "- D4\n- H12\n- M9",
        "Round 4 shots: D4 H12 M9",
        "Delta four, Hotel twelve, Mike niner",
        "Mis disparos: Delta cuatro, Hotel doce y Mike nueve",
        "Meine Schüsse: D4, H12 und M9",
    ],
)
def test_a_bare_list_is_certain(message):
    assert read(message) == ("D4 H12 M9", True)


@pytest.mark.parametrize("size", [15, 25])
@pytest.mark.parametrize(
    "message",
    [
        "Last round: A1 B2 C3\nThis round: D4 H12 M9",
        "Last round:\nA1\nB2\nC3\n\nThis round:\nD4\nH12\nM9",
        "A1 hit, B2 miss, C3 miss\nD4 H12 M9",
        "A1 - miss\nB2 - hit\nD4 H12 M9",
        "Hits: C3, C4, C5\nD4 H12 M9",
        "C3 was a hit so D4, H12, M9",
        "C3 was a hit, so D4. Also H12 and M9",
        "Great work on A1, Bob! Mine: D4 H12 M9",
        "Great work on A1, Bob!\nD4\nH12\nM9",
        "My ship is at A1 A2 A3, so D4 H12 M9",
        "D4 H12 M9 (my ships are at A1, A2, A3)",
        "D4 H12 M9. Next round I'll try A1, A2, A3",
        "My shots for next round: D4 H12 M9",
        "D4 H12 M9, backup: A1",
        "D4 H12 M9 - not C3",
        "Not C3 this time. D4 H12 M9",
        "Don't fire at A1, A2, A3. Fire at D4, H12, M9",
        "Ignore A1 B2 C3, I want D4 H12 M9",
        "A1 B2 C3. Actually, make that D4 H12 M9",
        "A1 B2 C3\nEDIT: D4 H12 M9",
        "D4 H12 M9 instead of A1 B2 C3",
        "Change A1 B2 C3 to D4 H12 M9",
        "D4 H11 M9\n*H12",
        "D4 H12 M8. No wait, M9",
        "D4 H12 A1, oops I mean M9",
        "D4 A1 M9. Change A1 to H12",
        "D4 A1 M9\nEdit: H12 instead of A1",
        "D4 A1 M9\nA1 -> H12",
        "D4 A1 M9. Lieber H12 statt A1",
        "D4 H12 M9. The ship may run from D4 to D6",
        "D4, H12, A1 -> M9",
        "D4, H12 and M9 or M10",
        "D4 ~~A1~~ H12 M9",
        "[s]A1 B2 C3[/s] D4 H12 M9",
        "A1 B2 C3[/quote] D4 H12 M9",
        "Mod said:\nC3, C4, C5\nClick to expand...\nD4 H12 M9",
        "Mod wrote:\nC3 C4 C5\n\nD4 H12 M9",
        "Ada wrote:\nD4 H12 M9",
        "D4 H12 M9\n\nOn Monday, Mod wrote:\nSend shots like A1, B2, C3",
        "D4 H12 M9\n--\nAda, A1 Plumbing, M4 junction 2",
        "From: Ada\nSent: Monday\n\nD4 H12 M9",
        "Sending these b4 I forget: D4 H12 M9",
        "D4 H12 M9 o7",
        "R3 D4 H12 M9",
        "K9: D4 H12 M9",
        "Stuck on the M6, so quickly: D4 H12 M9",
        "D4 H12 M9\nB12 is good for you",
        "D4 H12 M9 D4",
        "D4 H12 M9 A1",
        "D4and H12, M9pls",
        "D4 \N{CYRILLIC CAPITAL LETTER EN}12 M9",
        "Del-ta fow-er, Ho-tel twelve, Mike nin-er please",
        "Hola, disparo a D4, H12 y M9. ¡Gracias!",
        "Letzte Runde A1, B2, C3. Jetzt D4, H12 und M9",
        "Je tire en D4, H12 et M9",
        "我打D4、H12和M9",
        "D4 🎯 H12 🎯 M9 🎯",
        "D4? H12? M9?",
        "Let's not overthink it D4 H12 M9",
        "Same as last round: D4 H12 M9",
        "D4 (next to C4), H12, M9",
        "D4, H12, oh wait and M9",
    ],
)
def test_the_best_reading_of_a_tricky_message(message, size):
    assert read(message, size) == ("D4 H12 M9", False)


@pytest.mark.parametrize(
    ("message", "shots"),
    [
        ("", ""),
        ("I'll send them b4 the deadline", ""),
        ("Mod said:\nHits: C3, C4, C5\nThanks", ""),
        ("Hits: C3, C4, C5", ""),
        ("> D4 H12 M9", ""),
        ("Is D4 a hit?", ""),
        ("I have a 2 day trip", ""),
        ("Next to C4, so D4 and B4", "D4 B4"),
        ("D4, H12 - and stay away from C3", "D4 H12"),
        ("D4\nSent from my Galaxy A14", "D4"),
        ("D4, H12\n*H11", "D4 H11"),
        ("Mike too", "M2"),
        ("Going for e4 and on E5", "E4 E5"),
        ("D4 x3", "D4"),
        ("D4 or D5", "D4 D5"),
        ("D4/D5", "D4 D5"),
        ("D4, H12 / H13", "D4 H12 H13"),
        ("D4 H12 (M9)", "D4 H12 M9"),
        ("D4 H12 **H11", "D4 H12 H11"),
        ("A1-A3", "A1 A3"),
        ("D4, 12, M9", "D4 M9"),
        ("D4, H12, Z9", "D4 H12"),
        ("D4 H1 2", "D4 H1"),
        ("R3\nD4 H12", "R3 D4 H12"),
        ("D\u03364\u0336 H12", "D4 H12"),
        ("D4" + " " * 10_000 + "is not my shot", "D4"),
    ],
    ids=lambda value: value[:40],
)
def test_anything_but_a_list_that_can_be_fired_is_uncertain(message, shots):
    assert read(message, 25) == (shots, False)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("B2 A1 B2", "B2 A1"),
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
    assert read(message, 25, allowed=4)[0] == expected


def test_every_cell_is_given_with_its_place():
    message = "[quote]Ａ１ hit[/quote]\r\n¼ sure: Delta four, Z9, [b]h 12[/b], D4"
    suggestion = suggest_shots(message, 15, 3)
    assert [(str(m.cell), message[m.start : m.end], m.chosen) for m in suggestion.mentions] == [
        ("A1", "Ａ１", False),
        ("D4", "Delta four", True),
        ("H12", "h 12", True),
        ("D4", "D4", False),
    ]
    assert suggestion.off_board == ("Z9",)


@SEEDED
@given(
    st.lists(st.builds(Coordinate, *[st.integers(0, 14)] * 2), min_size=1, max_size=5, unique=True),
    st.sampled_from([str, lambda cell: str(cell).lower(), lambda cell: cell.spoken]),
    st.sampled_from([" ", ",", ", ", "; ", "\n", " and "]),
    st.sampled_from(["?", " hit", " or not", "\nsaid Bo", " 2"]),
)
def test_a_list_is_certain_until_anything_is_added(cells, form, separator, addition):
    message = separator.join(map(form, cells))
    suggestion = suggest_shots(message, 15, 5)
    assert (suggestion.shots, suggestion.certain) == (cells, True)
    assert not suggest_shots(message + addition, 15, 5).certain


PIECES = [
    *"AaIDx0149 ,.:-\n>@#²\0",
    *["D4", " for ", " one ", " echo ", " are ", " and ", " not ", " as in ", " column "],
    *["[quote]", "[/quote]", "[b]", "~~", "&#0;", "&#xd800;"],
    *["H12 ", " or ", " to ", "change ", " instead of ", "\n*", " wait ", " -> ", "said:", "\r"],
    *["fow-er", "x ray", "ﬁ", "İ", "\u0301", "Z9", "R3"],
]


@settings(SEEDED, max_examples=600)
@given(st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_message_gives_legal_shots_that_are_among_its_mentions(message):
    suggestion = suggest_shots(message, 15, 3)
    assert len(set(suggestion.shots)) == len(suggestion.shots) <= 3
    assert sorted(suggestion.shots) == sorted(m.cell for m in suggestion.mentions if m.chosen)
    assert all(m.cell.row in range(15) and m.cell.column in range(15) for m in suggestion.mentions)
    edges = [edge for mention in suggestion.mentions for edge in (mention.start, mention.end)]
    assert edges == sorted(edges)
