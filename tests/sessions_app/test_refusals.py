import pytest

from fleets.coordinates import CoordinateError, parse_coordinate
from sessions_app.domain import grid, names


@pytest.mark.parametrize("text", ["", "K1", "100% 4", "E4" + " " * 10_000], ids=lambda t: t[:9])
def test_in_english_a_page_says_what_the_error_says(text):
    with pytest.raises(CoordinateError) as error:
        parse_coordinate(text)
    assert grid.coordinate_refusal(error.value) == str(error.value)


def test_the_sentence_is_translated_before_its_places_are_filled(monkeypatch):
    catalogue = {"%(text)s is off the board: rows run from A to %(last)s.": "A-%(last)s: %(text)s"}
    monkeypatch.setattr(grid, "gettext", catalogue.get)
    with pytest.raises(CoordinateError) as error:
        parse_coordinate("K1")
    assert grid.coordinate_refusal(error.value) == "A-J: “K1”"


def test_a_taken_name_names_its_holder_and_says_how_to_differ():
    sentence = names.name_taken_refusal("K1AB/P", "K1ABP")
    assert sentence.startswith("K1ABP is already on the roster.")
    assert "punctuation" in sentence
    assert "add a letter or a digit" in sentence
