import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.text import clean_line, join_sentences


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Harbour \r\n\t Net ", "Harbour Net"),
        ("a\u202eb\u2066c\u200fd\x00e\x1bf\ufeff", "abcdef"),
        ("Zoe\u0308", "Zoë"),
        ("q" + "\u0316\u200b" * 5000 + "x", "q" + "\u0316" * 30 + "x"),
        ("\u3164\u200b\u200d", ""),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("👩\u200d🚀", "👩\u200d🚀"),
    ],
)
def test_display_names_lose_only_what_cannot_be_seen(typed, shown):
    assert clean_line(typed) == shown


@settings(derandomize=True)
@given(st.text(st.characters()))
def test_a_clean_name_is_one_line_and_stays_as_it_is(text):
    name = clean_line(text)
    assert len(name.encode().splitlines()) <= 1
    assert clean_line(name) == name


@pytest.mark.parametrize(
    ("reason", "told"),
    [
        ("Static", "Static. Stand by"),
        ("Static,", "Static. Stand by"),
        ("Static!", "Static! Stand by"),
        ("He said “wait.”", "He said “wait.” Stand by"),
        ("Static (again)", "Static (again). Stand by"),
        ("雑音。", "雑音。 Stand by"),
        ("", "Stand by"),
    ],
)
def test_a_reason_never_runs_into_the_next_sentence(reason, told):
    assert join_sentences(reason, "Stand by") == told
