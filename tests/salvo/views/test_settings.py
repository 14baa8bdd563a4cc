"""Letting rounds resolve early, while all orders are in, publishes the round."""

import pytest

from tests.support.salvo import enter, hidden, locked_salvo, state_of, words
from tests.support.visits import save_settings

pytestmark = pytest.mark.django_db

CHANGE = {"options-resolves": "all_in", "cause": "technical", "note": "I am away."}


@pytest.fixture
def game(host):
    game = locked_salvo(host)
    enter(game, {player: ["A1"] for player in (1, 2, 3, 4)})
    return game


def save(client, game, page):
    return save_settings(client, game, **hidden(page), **CHANGE)


def test_the_page_asks_first_even_if_the_last_orders_came_after_it_was_loaded(game, host_client):
    page = host_client.get(f"{game.dashboard_url}settings/")
    enter(game, {5: ["A1"]})
    question = save(host_client, game, page)
    assert "publishes round 1 at once" in words(question)
    assert (state_of(game).round_number, state_of(game).options.resolves) == (1, "moderator")
    save(host_client, game, question)
    assert state_of(game).round_number == 2


def test_it_does_not_ask_while_orders_are_missing(game, host_client):
    save(host_client, game, host_client.get(f"{game.dashboard_url}settings/"))
    assert (state_of(game).round_number, state_of(game).options.resolves) == (1, "all_in")
