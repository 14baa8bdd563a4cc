import pytest

from fleets.spelling import spell


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("K1ABC", "Kilo One Alfa Bravo Charlie"),
        ("4809", "Four Eight Zero Nine"),
        ("g4x/p", "Golf Four X-ray Stroke Papa"),
        ("WØZ", "Whiskey Zero Zulu"),
        ("WØXYZ", "Whiskey Zero X-ray Yankee Zulu"),
        ("wøxy", "Whiskey Zero X-ray Yankee"),
        ("MØA/P", "Mike Zero Alfa Stroke Papa"),
        ("2EØA", "Two Echo Zero Alfa"),
        ("W∅A", "Whiskey Zero Alfa"),
        ("Bjørn", "Bravo Juliett Oscar Romeo November"),
        ("Zoë ２", "Zulu Oscar Echo Two"),
        ("Søs", "Sierra Oscar Sierra"),
        ("Иван7 山田", "Иван Seven 山田"),
        ("O'B", "Oscar Bravo"),
        ("", ""),
    ],
)
def test_spelling(text, words):
    assert spell(text) == words


def test_digits_and_signs_follow_the_language_and_letters_do_not():
    assert spell("WØ2/P", "es") == "Whiskey cero dos barra Papa"
    assert spell("WØ2/P", "de") == "Whiskey null zwo Schrägstrich Papa"
    assert spell("WØ2/P", "fr") == "Whiskey Zero Two Stroke Papa"
