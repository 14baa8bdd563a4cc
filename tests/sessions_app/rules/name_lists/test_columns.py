import pytest

from sessions_app.rules.name_lists.columns import Rank
from sessions_app.rules.name_lists.names import names_in
from tests.sessions_app.rules.name_lists.reading import columns_of, undoubted


@pytest.mark.parametrize("text", ["Ada, Bo, Cy\nDi, Ed, Flo", "Lee, Jo\nFox, Bea"])
def test_rows_of_a_few_words_may_be_names_or_a_table_so_the_host_chooses(text):
    assert columns_of(text)[0].rank < Rank.WORDS


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("Name,Call sign\nAnn,K1ABC", [["K1ABC"], ["Ann"]]),
        ("First name,Surname\nAnn,Lee", [["Ann Lee"], ["Ann"], ["Lee"]]),
        ("Ann\tK1ABC\nBo\tW2B", [["K1ABC", "W2B"], ["Ann", "Bo"]]),
        (
            "Name\nLee, Ann\nFox, Bea",
            [["Lee, Ann", "Fox, Bea"], ["Lee", "Ann", "Fox", "Bea"], ["Lee", "Fox"]],
        ),
        ("K1A, W2B\nN3C, K4D", [["K1A", "W2B", "N3C", "K4D"], ["K1A", "N3C"]]),
        ("Al - K1A\nBo - W2B\nSubs:\nCy - N3C", [["K1A", "W2B"], ["Al", "Bo"]]),
        ("Name\nReport Card\nAl, Bo, Cy", [["Report Card", "Al, Bo, Cy"]]),
        ("Al;Member\nBo;Member", [["Al", "Bo"]]),
        ("Al, Bo, Cy\nDi, Ed", [["Al", "Bo", "Cy", "Di", "Ed"], ["Al", "Di"]]),
    ],
)
def test_the_likeliest_column_comes_first_and_the_others_are_offered(text, choices):
    assert [undoubted(names_in(column)) for column in columns_of(text)[: len(choices)]] == choices
