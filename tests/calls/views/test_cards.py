"""Paper seats (R21)."""

import re

import pytest

from sessions_app.domain import roster, seats
from tests.support.games import device_of, fresh
from tests.support.radio import cells_of, entry_of, radio
from tests.support.visits import (
    HTMX,
    act,
    assert_refused,
    hidden_fields,
    look,
    make_move,
    record_of,
    unchanged,
    words_of,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def lobby(host):
    session = radio(host, ["Ada"], locked=False)
    roster.add_players(session, host, ["Pam", "Pete"], paper=True)
    return session


@pytest.fixture
def session(host, lobby):
    roster.lock(lobby, host)
    return fresh(lobby)


def fleets_on(page):
    cards = page.text.split("<article>")[1:]
    return [set(re.findall(r'data-cell="(\w+)" data-ship', card)) for card in cards]


def test_cards_are_printed_in_a_batch_and_every_printing_is_public(host_client, session):
    assert "2 paper seats have no card yet" in host_client.get(session.dashboard_url).text
    with unchanged(session):
        assert "data-ship" not in look(host_client, session, "cards").text

    batch = act(host_client, session, "cards")
    one = act(host_client, session, "cards", seed=entry_of(session, "Pete").seed)

    assert fleets_on(batch) == [cells_of(session, "Pam"), cells_of(session, "Pete")]
    assert fleets_on(one) == [cells_of(session, "Pete")]
    assert "no-store" in batch["Cache-Control"]
    assert entry_of(session, "Pam").seat.grouped_rejoin_code not in batch.text
    assert [line["text"] for line in record_of(session)["log"][-2:]] == [
        "The cards of Pam and Pete were printed, so a host has seen those fleets.",
        "The card of Pete was printed, so a host has seen that fleet.",
    ]
    assert "no card yet" not in host_client.get(session.dashboard_url).text


def test_no_card_before_the_lock(host_client, lobby):
    assert_refused(act(host_client, lobby, "cards"), "Lock the roster first.")


def test_no_card_of_a_seat_that_a_device_has_held(host_client, session):
    seats.give_hold(entry_of(session, "Pam").seat, device_of("Pam"))
    for name in ("Ada", "Pam"):
        refused = act(host_client, session, "cards", seed=entry_of(session, name).seed)
        assert_refused(refused, "There is no card to print.")
    assert fleets_on(act(host_client, session, "cards")) == [cells_of(session, "Pete")]


def test_calls_are_drawn_or_recommended_and_never_chosen(host_client, session):
    with unchanged(session):
        assert_refused(act(host_client, session, "call", coordinate="E4"), "has a paper seat")
        assert_refused(look(host_client, session, "call", coordinate="E4"), "has a paper seat")
    make_move(host_client, session, "call", draw=1)
    advice = hidden_fields(look(host_client, session, "recommendation", HTMX))
    act(host_client, session, "call", **advice)
    assert [move["source"] for move in record_of(session)["moves"]] == ["random", "recommended"]
    assert "still afloat" in words_of(act(host_client, session, "verify", HTMX, seed="Pam"))


def test_cards_come_in_the_order_of_the_names_as_they_are_written(host, host_client):
    session = radio(host, (), locked=False)
    roster.add_players(session, host, ["K9ABC", "k1abc", "K0ABC"], paper=True)
    roster.lock(session, host)
    cards = act(host_client, fresh(session), "cards")
    assert fleets_on(cards) == [cells_of(session, name) for name in ("K0ABC", "k1abc", "K9ABC")]
