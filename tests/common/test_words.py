import pytest
from django.utils import translation

from common.words import list_words, number, without_pings


@pytest.mark.parametrize(
    ("words", "said"),
    [("", ""), ("A", "A"), ("AB", "A and B"), ("ABC", "A, B and C"), ("ABCD", "A, B and 2 others")],
)
def test_a_long_list_is_cut_short(words, said):
    assert list_words(list(words), most=2) == said


def test_numbers_follow_the_language():
    assert number(9000) == "9,000"
    with translation.override("de"):
        assert number(9000) == "9.000"


def test_a_pasted_name_pings_nobody():
    assert "@" not in without_pings("@everyone and <@123> are out")
