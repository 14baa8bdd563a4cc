import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleets.seed_draw import draw_seeds
from fleets.seeds import SEEDS, parse_seed
from fleets.spelling import spell


def test_every_free_seed_can_be_drawn_once_and_in_no_set_order():
    drawn = draw_seeds({1000, 4821}, 8998)
    assert sorted(drawn) == [seed for seed in SEEDS if seed not in (1000, 4821)]
    assert drawn != sorted(drawn)


def test_drawing_more_seeds_than_remain_is_refused():
    with pytest.raises(ValueError, match="Only 1 "):
        draw_seeds(SEEDS[1:], 2)


@pytest.mark.parametrize(
    ("text", "seed"),
    [
        (" 4821 ", 4821),
        ("4 8 2 1", 4821),
        ("48-21", 4821),
        ("４８２１", 4821),
        ("Fleet Seed #4821", 4821),
        ("fower ait too wun", 4821),
        ("forty-eight twenty-one", 4821),
        ("four thousand eight hundred and twenty one", 4821),
        ("four thousand and five", 4005),
        ("twenty oh five", 2005),
        ("one double oh niner", 1009),
        ("", None),
        ("482", None),
        ("0482", None),
        ("48210", None),
        ("K4821", None),
        ("Night Owl", None),
        ("4" * 5000, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_seeds_as_typed_and_said(text, seed):
    assert parse_seed(text) == seed


def test_a_spelled_seed_is_read_back():
    assert all(parse_seed(spell(str(seed))) == seed for seed in SEEDS[::7])


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_gives_a_seed_or_none(text):
    assert parse_seed(text) in (None, *SEEDS)


@pytest.mark.parametrize(
    "text", ["48O2", "48ø2", "cuatro ocho cero dos", "vier acht null zwo", "fow-er ait ze-ro too"]
)
def test_a_seed_in_other_languages_in_syllables_or_with_a_letter_for_zero(text):
    assert parse_seed(text) == 4802
