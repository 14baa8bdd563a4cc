from hypothesis import given
from hypothesis import strategies as st

from common.markup import length, split


def test_a_line_that_fits_is_never_broken():
    assert split("one two\nthree, four\nfive", 16) == ["one two", "three, four\nfive"]


def test_a_long_line_breaks_between_items_and_else_between_words():
    assert split("A1 hit, B2 miss, C3 hit", 13) == ["A1 hit,", "B2 miss,", "C3 hit"]
    assert split("one two three", 9) == ["one two", "three"]


def test_an_escape_stays_whole():
    assert split(r"\*\*\*", 3) == [r"\*"] * 3


@given(st.text(st.sampled_from("a,\\ \n🚢"), min_size=1, max_size=80), st.integers(4, 20))
def test_every_part_fits_and_nothing_is_lost(text, limit):
    parts = split(f"a{text}", limit)
    assert all(0 < length(part) <= limit for part in parts)
    assert "".join("".join(parts).split()) == "".join(f"a{text}".split())
