"""The page on which a player leaves orders for later rounds."""

import re
from html import unescape

import pytest

from salvo.domain.orders.allowed import orders_ahead
from salvo.rules.orders import list_cells
from tests.support.games import phone_of
from tests.support.salvo import locked_salvo, play_round, ship_cells, state_of, ticks_on, words
from tests.support.visits import assert_refused

pytestmark = pytest.mark.django_db


@pytest.fixture
def game(host):
    return locked_salvo(host, options={"orders_ahead": True})


def load(game):
    return phone_of("Ada").get(f"/g/{game.code}/orders/ahead/")


def save(page, typed):
    """Type into the page's form, and send all of it."""
    inputs = re.findall(r'type="(?:hidden|text)" name="([-\w]+)" value="([^"]*)"', page.text)
    fields = {name: unescape(value) for name, value in inputs} | typed
    return phone_of("Ada").post(page.request["PATH_INFO"], fields, follow=True)


def left(game):
    return [list_cells(cells) for cells in orders_ahead(state_of(game), 1).values()]


def test_one_button_saves_every_box(game):
    save(load(game), {"shots-2": "a1 a2", "shots-4": "C3"})
    assert left(game) == ["A1, A2", "", "C3"]


def test_a_box_that_was_not_edited_keeps_what_another_tab_saved(game):
    old_tab = load(game)
    save(load(game), {"shots-2": "A1"})
    save(old_tab, {"shots-3": "B2"})
    assert left(game) == ["A1", "B2", ""]


@pytest.mark.parametrize(
    ("wrong", "why"),
    [("Z99", "Not in this ocean"), ("soon", "names no cell"), ("A1" * 5001, "10,000")],
    ids=["off the grid", "no cell", "too long"],
)
def test_a_refusal_keeps_what_was_typed_in_every_box(game, wrong, why):
    page = save(load(game), {"shots-2": "A1", "shots-3": wrong})
    assert_refused(page, why, typed=wrong)
    assert left(game) == ["", "", ""]
    save(page, {"shots-3": "B2"})
    assert left(game) == ["A1", "B2", ""]


def test_each_unclear_box_gets_the_chooser(game):
    typed = {"shots-2": "A1", "shots-3": "Next to C4, so D4", "shots-4": "E5 or maybe E6"}
    page = save(load(game), typed)
    assert ticks_on(page) == dict.fromkeys(["C4", "D4", "E5", "E6"], False)
    assert ("not a plain list" in words(page), left(game)) == (True, ["", "", ""])
    save(page, {"ticked-3": "D4", "ticked-4": "E6", "shots-4": "F6"})
    assert left(game) == ["A1", "D4", "F6"]


def test_ticking_nothing_takes_no_orders_back(game):
    save(load(game), {"shots-2": "A1"})
    page = save(load(game), {"shots-2": "Next to C4, so D4"})
    assert_refused(save(page, {}), "at least one shot")
    assert left(game) == ["A1", "", ""]


def test_a_box_whose_round_has_opened_is_named_and_the_others_are_kept(game):
    page = load(game)
    play_round(game)
    page = save(page, {"shots-2": "A1", "shots-3": "B2"})
    assert_refused(page, "Round 2 no longer takes orders ahead. You sent: A1", typed="B2")
    save(page, {})
    assert left(game) == ["B2", "", ""]


def test_aiming_at_an_own_ship_is_saved_with_a_warning(game):
    own = ship_cells(game, 1)[0]
    for page in (save(load(game), {"shots-3": own}), phone_of("Ada").get(game.board_url)):
        assert f"Aimed at own ship: {own}." in words(page)
        assert "shots used" not in words(page)
