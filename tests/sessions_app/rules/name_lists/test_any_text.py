from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from sessions_app.rules.name_lists.lines import UnreadableList
from sessions_app.rules.name_lists.names import names_in
from tests.sessions_app.rules.name_lists.reading import SEEDED, columns_of

PIECES = [
    *'\n\r\t,;|"=-1. \0é@*~(',
    *["Name", "Ann", "Email", "Total", "sep=", "Players:", "First name", "Surname", "Subs"],
    *["<eor>", "<eoh>", "<call:2>", "[s]", "[/s]", "[*]", " - ", "&#0;", "✅"],
]
SCRAPS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
PLAIN_PIECES = [piece for piece in PIECES if piece not in {'"', "\r", "sep="} and "<" not in piece]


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


@SEEDED
@given(st.lists(st.sampled_from([*PLAIN_PIECES, *"\n" * 8, "Cheers", "[list]"]), max_size=40))
def test_every_line_of_any_text_is_in_the_preview(pieces):
    text = "".join(pieces)
    written = {row for row, line in enumerate(text.split("\n"), 1) if any(map(str.isalnum, line))}
    assert columns_of(text) or not written
    for column in columns_of(text):
        with suppress(UnreadableList):  # It holds only numbering, and the host is told so.
            assert {line.row for line in names_in(column)} >= written
