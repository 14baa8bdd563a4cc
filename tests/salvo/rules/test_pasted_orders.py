import json
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from salvo.rules.pasted_orders import MAX_MESSAGE, Reader
from sessions_app.rules.name_lists.lines import Doubt
from sessions_app.rules.name_lists.sources import read_text

NAMES = ["Ada", "Bo", "K1ABC", "Dr: No", "Dr", "Zoë", "B2", "21", "K0AAA", "KOAAA"]
EXAMPLES = json.loads((Path(__file__).parents[2] / "data/typed-input.json").read_text())["pastes"]
LAYOUTS = [
    "11/08/2026, 21:14 - {0}: {1}",
    "[11/08/26, 9:14:03 PM] {0}: {1}",
    "[21:14] <{0}> {1}",
    "**{0}**: {1}",
    "**{0}:** {1}",
    "[b]{0}[/b]: {1}",
    "| {0} | {1} |",
    '"{0}","{1}"',
    "{0};{1}",
    "11/08/2026 21:14:03\t{0}\t{1}",
    "{0}, [11.08.2026 21:14]\n{1}\n",
    "{0}  [9:14 PM]\n{1}",
    "{0} — Heute um 21:16 Uhr\n{1}",
    "{0}\n2h\n{1}\n",
    "{0}\nHere you go: {1}\nThanks!",
    '[quote="{0}"]{1}[/quote]',
    '[quote="{0}, post:3, topic:9"]\n{1}\n[/quote]',
    "{0} wrote:\n{1}",
    "From: {0}\nSubject: my orders\n\n{1}\n",
    "From: {0}\nSent: Monday 9:14\n\nHi Mod,\n\n{1}\n\nCheers\n{0}\nSent from my phone",
    "by {0} » Tue Aug 11, 2026 9:14 pm\n{1}",
    "Post by {0} » Tue Aug 11, 2026 9:14 pm\n{1}\nTop",
    "[quote={0} post_id=12 time=1786482840 user_id=5]{1}[/quote]",
    "{0}\nMember\nMessages 1,204\nToday at 9:14 PM\n{1}",
    "From: {0} <b2@example.org>\nSubject: my orders\n\n{1}\n",
    "21:14:03 From {0} to Host (direct message):\n\t{1}",
    "{0} (R3): {1}",
    "- {0}\n\n{1}",
    "{1} - {0}",
    "- @{0} → {1}",
]


def lines_of(paste, sender=None):
    reader = Reader({name: name for name in NAMES}, 15, 3, NAMES[sender - 1] if sender else "")
    columns, is_sure = reader.columns_in([read_text(paste)])
    assert is_sure
    return reader.lines_in(columns[0])


def read(paste, sender=None):
    """Each message that has a sender or a cell, as its sender and its best reading."""
    return [
        (line.text if line.text in NAMES else None, line.value)
        for line in lines_of(paste, sender)
        if line.text in NAMES or line.doubt is not Doubt.NO_CELL
    ]


def senders(paste, sender=None):
    return [name for name, _shots in read(paste, sender)]


@pytest.mark.parametrize(
    "paste",
    [
        *EXAMPLES,
        *(
            f"{each.format('Ada', 'D4 H12 M9')}\n{each.format('Bo', 'A1 B7 C3')}"
            for each in LAYOUTS
        ),
        "Orders, due at 21:00\nAda:\nD4 H12 M9\nby the way, good luck\nBo:\nA1 B7 C3",
        "Time,Email,Name,Shots\n9:14,a@example.org,Ada,D4 H12 M9\n9:15,b2@example.org,bo,A1 B7 C3",
        "Shots;Who\nD4, H12, M9;Ada\nA1, B7, C3;Bo",
        "Ada\tBo\nD4\tA1\nH12\tB7\nM9\tC3",
        'Round 3\n\n"Ada";"Bo"\nD4;A1\nH12;B7\nM9;C3',
        "Shot\tAda\tBo\n1\tD4\tA1\n2\tH12\tB7\n3\tM9\tC3",
        "Name\tShot 1\tShot 2\tShot 3\r\nAda\tD4\tH12\tM9\r\nBo\tA1\tB7\tC3",
    ],
)
def test_the_layouts_of_forums_chats_and_spreadsheets(paste):
    assert read(paste) == [("Ada", "D4, H12, M9"), ("Bo", "A1, B7, C3")]


def test_a_table_may_list_players_who_have_sent_nothing_yet():
    table = "Email,Name,Shots\na@example.org,Ada,D4\nb@example.org,Bo,\nz@example.org,Zoë,"
    assert read(table) == [("Ada", "D4"), ("Bo", ""), ("Zoë", "")]


def test_names_are_matched_as_they_are_on_joining():
    paste = "k1-abc\tdelta four\nZOE：o15\nDr: No: E5\nDr: F6\nK0AAA: A1\nKOAAA: A2\n21: A3"
    assert senders(paste) == ["K1ABC", "Zoë", "Dr: No", "Dr", "K0AAA", "KOAAA", "21"]


def test_a_name_that_is_also_a_cell_needs_its_colon():
    assert read("Ada:\nB2 C3\nB2: E5") == [("Ada", "B2, C3"), ("B2", "E5")]


@pytest.mark.parametrize(
    "paste",
    [
        "Ada: D4\nAdda: A1",
        "Ada: D4\nAda Lovelace: A1",
        "Ada: D4\nCarl A1",
        "Ada: D4\n4ndy: A1",
        "Ada: D4\nFrom: robert@example.org\nA1",
        "[21:14] Ada: sorry\n[21:15] +44 7700 900123: A1",
        "Ada — Today at 9:14 PM\nhi\nmary ann jones — Today at 9:15 PM\nA1",
        "Ada: sorry\nCarl: A1",
        "Ada:\nD4\nCarl:\nA1",
        "Ada:\nsorry\n\nCarl A1",
        "Ada:\nsorry\nCarl:\nA1",
        "Ada:\nsorry\nCarl\nA1",
        "Ada:\nsorry\nCarl wrote:\nA1",
        "From: Ada\nSubject: late\n\nSorry, later.\n\nFrom: Robert\nSubject: orders\n\nA1",
        "Ada — Today at 9:14 PM\nhello\nCarl — Today at 9:16 PM\nA1",
    ],
)
def test_a_strangers_shots_are_never_joined_to_the_message_before(paste):
    assert senders(paste) == ["Ada", None]
    assert "A1" not in lines_of(paste)[0].message


@pytest.mark.parametrize("first", ["Ada: D4 H12 M9", "[21:14] Ada: D4 H12 M9", "Ada:\nD4 H12 M9"])
@pytest.mark.parametrize(
    "rest",
    ["A1", "> Bo: A1", "- ~~Bo: A1~~", "*H11", "H11 instead of H12", "Edit: H11", "Sorry H11"],
)
def test_whatever_goes_on_under_a_list_makes_it_a_guess(first, rest):
    assert [(line.text, line.doubt) for line in lines_of(f"{first}\n{rest}")] == [
        ("Ada", Doubt.NOT_PLAIN)
    ]


def test_a_strangers_name_is_given_whole():
    assert [line.text for line in lines_of("1. Ada: D4\n2. 4ndy: A1")] == ["Ada", "4ndy"]


def test_two_players_on_one_line_are_a_guess():
    assert [line.doubt for line in lines_of("Ada: D4 H12, Bo: A1")] == [Doubt.NOT_PLAIN]


HEADINGS = ["Ada:", "Ada — Today at 9:14 PM", "From: Ada\nSubject: orders\n", "Ada\n2h"]
NAMING_BO = [
    "Bo\nD4 H12 M9",
    "Watch out\nBo\nD4 H12 M9",
    "@Bo D4 H12 M9",
    "@Bo: D4 H12 M9",
    "@Bo\nD4 H12 M9",
    "D4 H12 M9 @Bo",
    "D4 H12 M9\nBo",
    "Bo wrote:\nA1 B7 C3\n\nD4 H12 M9",
    "Bo said:\nGood luck\nClick to expand...\nD4 H12 M9",
    '[quote="Bo"]A1 B7 C3[/quote]\nD4 H12 M9',
    '[quote="Bo"]Good luck[/quote] D4 H12 M9',
    "> Bo: A1 B7 C3\nD4 H12 M9",
]


@pytest.mark.parametrize("text", NAMING_BO)
def test_a_player_who_is_quoted_or_spoken_to_is_no_sender(text):
    for heading in ["", "From: Robert\n", *HEADINGS]:
        assert set(senders(f"{heading}\n{text}")) <= {"Ada", None}, heading
    assert set(senders(text, 1)) <= {"Ada", None}


@pytest.mark.parametrize(
    "paste",
    [
        "Ada — Today at 9:14 PM\nBo: nice try! D4 H12 M9",
        "Ada — Today at 9:14 PM\nBo at 9:30 then. D4 H12 M9",
        "Ada:\nBo, D4 H12 M9",
        "[21:14] Robert: D4 H12, Bo: A1",
        "From: Robert\n\nBo: A1 B7 C3",
        "From: robert@example.org\n\nBo: A1 B7 C3",
        "From: Ada\nD4\n---------- Forwarded message ---------\nFrom: Bo\nA1 B7 C3",
        "Ada,D4,H12\n~~Bo~~,A1,B7",
        "From: Ada\nD4 H12 M9\n-----Original Message-----\nFrom: Bo\nA1 B7 C3",
        "From: Ada\nD4 H12 M9\n________________\nFrom: Bo\nA1 B7 C3",
        "Ada\nBo\nD4 H12 M9",
        "D4 H12 M9\n- Bo\n\nA1 B7 C3\n- Ada",
        "D4 H12 M9\nBo\n\nA1 B7 C3\nAda",
        "[quote=Bo]A1[/quote]\nD4\n[quote=Zoë]B2[/quote]\nH12",
        "Bo wrote:\nGood luck\n\nD4\n\nZoë wrote:\nThanks\n\nH12",
    ],
)
def test_a_name_inside_another_message_leaves_the_sender_open(paste):
    assert set(senders(paste)) - {"Ada"} == {None}


@pytest.mark.parametrize("heading", HEADINGS)
def test_a_forums_quotation_stays_in_the_message_that_holds_it(heading):
    paste = f"{heading}\n[quote=Bo]\nBo: A1 B7 C3\n[/quote]\n\nD4 H12 M9"
    assert read(paste) == [("Ada", "D4, H12, M9")]


def test_a_stranger_among_bare_names_spoils_only_their_own_message():
    assert senders("Ada\nD4\nCarl\nA1\nBo\nC3") == ["Ada", None, "Bo"]


def test_a_name_that_begins_a_sentence_is_no_sender():
    assert read("Ada:\nBo is sinking, so D4") == [("Ada", "D4")]


class TestWithAChosenSender:
    def test_lines_that_name_others_are_theirs(self):
        assert read("Ada: D4\nBo: A1", 1) == [("Ada", "D4"), ("Bo", "A1")]

    def test_unless_the_chosen_senders_own_lines_have_no_name(self):
        assert read("D4\nBo:\nA1", 1) == [("Ada", "D4"), (None, "A1")]

    @pytest.mark.parametrize("paste", ["Bo wrote:\nC3\n\nD4", "Bo, you are next! D4", "Hi\n\nD4"])
    def test_quoting_or_talking_to_another_player_stays_in_the_message(self, paste):
        assert senders(paste, 1) == ["Ada"]

    def test_a_line_that_could_be_from_or_to_another_player_has_no_sender(self):
        assert senders("Bo: nice shot! Now D4", 1) == [None]


PIECES = [*NAMES, ":", "\n", "\n\n", " ", "A1", "o15", "\t", "9:14", ",", "> ", "[b]", " wrote:"]
PIECES += ["@", "From: ", "[quote=", "]", "[/quote]", "- "]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25),
    st.sampled_from([None, 1]),
)
def test_no_text_raises_and_no_letter_or_digit_is_lost(pieces, sender):
    paste = "".join([*pieces, "x"])
    kept = "".join(line.heading + line.message for line in lines_of(paste, sender))
    assert sorted(re.findall(r"[^\W_]", kept)) == sorted(re.findall(r"[^\W_]", paste))


def calls_made_by(action):
    """A measure of time that does not depend on how busy the machine is."""
    calls = []
    sys.setprofile(lambda *event: calls.append(None))
    try:
        action()
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.parametrize("unit", ["Ada: A1\n", "Ada: A1 ", "A1 ", "21 ", "a\n", "[b]", "9:14 "])
def test_the_work_grows_in_step_with_the_length(unit):
    def work(length):
        return calls_made_by(lambda: lines_of(unit * (length // len(unit))))

    assert work(MAX_MESSAGE // 4) < 6 * work(MAX_MESSAGE // 20)
