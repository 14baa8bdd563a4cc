import re

import pytest
from django.utils import translation

from common.words import list_words, number, without_pings
from tools.catalogues import read


@pytest.mark.parametrize(
    ("words", "said"),
    [("", ""), ("A", "A"), ("AB", "A and B"), ("ABC", "A, B and C"), ("ABCD", "A, B and 2 others")],
)
def test_a_long_list_is_cut_short(words, said):
    assert list_words(list(words), most=2) == said


@pytest.mark.parametrize(
    "said",
    [
        *("Ana e Isabel", "Ana e Íñigo", "Ana e Hilda", "Ana e Yvonne", "Ana e “isa”"),
        *("Ana y Hierro", "Ana y Yolanda", "Ana y Y2K", "Isabel y Ana"),
    ],
)
def test_spanish_says_e_before_the_sound_i(said):
    first, _, last = said.split()
    with translation.override("es"):
        assert list_words([first, last]) == said
    with translation.override("de"):
        assert list_words([first, last]) == f"{first} und {last}"


def test_numbers_follow_the_language():
    assert number(9000) == "9,000"
    with translation.override("de"):
        assert number(9000) == "9.000"


def test_a_pasted_name_pings_nobody():
    assert "@" not in without_pings("@everyone and <@123> are out")


def test_no_spanish_sentence_fixes_y_before_a_name_or_calls_signing_out_a_disconnection():
    said = [str(message.string) for message in read("es") if message.id]
    assert [each for each in said if re.search(r" y (<bdi>)?%\((name|into|second)\)", each)] == []
    assert [each for each in said if "desconect" in each.lower()] == []
