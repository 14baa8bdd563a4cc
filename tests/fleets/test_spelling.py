import pytest

from fleets.spelling import spell


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("K1ABC", "Kilo One Alfa Bravo Charlie"),
        ("4809", "Four Eight Zero Nine"),
        ("g4x/p", "Golf Four X-ray Stroke Papa"),
        ("WØZ", "Whiskey Zero Zulu"),
        ("Zoë ２", "Zulu Oscar Echo Two"),
        ("Søs", "Sierra Oscar Sierra"),
        ("Иван7 山田", "Иван Seven 山田"),
        ("O'B", "Oscar Bravo"),
        ("", ""),
    ],
)
def test_spelling(text, words):
    assert spell(text) == words
