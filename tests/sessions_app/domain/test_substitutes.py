"""A substitute's seat (S11)."""

import pytest
from django.test import Client

from common.errors import Refused
from sessions_app.domain import handovers, lifecycle
from sessions_app.domain.change import changing
from sessions_app.domain.links import links_for
from sessions_app.domain.substitutes import substitute
from tests.support.games import device_of, phone_of
from tests.support.radio import entry_of
from tests.support.salvo import locked_salvo
from tests.support.visits import look, send, visit

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


def bring_in(session, name):
    """`name` takes Ada's place, and opens their link on `phone_of(name)`."""
    ada = entry_of(session, "Ada")
    with changing(session) as locked:
        substitute(locked, ada, name, session.organizer)
    send(phone_of(name), session, f"seat/{links_for(session, session.organizer)[ada.pk]}")


def has_board(name, session):
    return visit(phone_of(name), session, "board").status_code == 200


@pytest.fixture
def game(host):
    session = locked_salvo(host, options={"substitutes": True})
    bring_in(session, "Zoe")
    return session


def test_the_substitute_has_the_board_and_a_rejoin_code_of_their_own(host_client, game):
    page = visit(phone_of("Zoe"), game, "board").text
    assert "You, <bdi>Zoe</bdi>, play in place of <bdi>Ada</bdi>." in page
    assert game.substitutions.get().seat.grouped_rejoin_code in page
    assert entry_of(game, "Ada").seat.grouped_rejoin_code not in page
    assert "Now played by <bdi>Zoe</bdi>" in visit(Client(), game, "roster").text
    assert "Zoe now plays in place of Ada." in visit(Client(), game, "log").text
    assert "Ada" not in [name for _, name, _ in look(host_client, game, "links").context["links"]]


def test_the_first_player_loses_the_board_by_every_way_in_and_is_told(game):
    seat = entry_of(game, "Ada").seat
    send(phone_of("by code"), game, "rejoin", rejoin_code=seat.rejoin_code)
    send(phone_of("by link"), game, f"seat/{seat.links.get().token}")
    assert not any(has_board(name, game) for name in ("Ada", "by code", "by link"))
    assert "to a substitute" in phone_of("Ada").get(game.board_url, follow=True).text


def test_both_keep_their_seats_for_later_games(host, game):
    lifecycle.cancel(game, host, "Again.")
    rematch = lifecycle.rematch(game, host)
    for name in ("Ada", "Zoe"):
        send(phone_of(name), rematch, "join", name=name)
    assert entry_of(rematch, "Ada").seat == entry_of(game, "Ada").seat
    assert entry_of(rematch, "Zoe").seat == game.substitutions.get().seat


def test_a_restart_carries_the_substitute(host, game):
    successor = lifecycle.restart(game, host, "Wrong size.")
    assert [entry.name for entry in successor.entries.all()] == ["Zoe", "Bo", "Cy", "Di", "Ed"]
    assert (has_board("Zoe", successor), has_board("Ada", successor)) == (True, False)


def test_a_second_substitute_takes_over_from_the_first(game):
    bring_in(game, "Yan")
    assert (has_board("Yan", game), has_board("Zoe", game)) == (True, False)


@pytest.mark.parametrize("name", ["ada", "B0", "ZOE"])
def test_a_substitute_must_be_somebody_new(game, name):
    with pytest.raises(Refused, match="is or was in this game"):
        bring_in(game, name)


def test_pairing_moves_the_substitutes_seat(host, game):
    number = handovers.request_pairing(game, device_of("new"), "Zoe").number
    assert handovers.approve_pairing(game, host, number) == "Zoe"
    assert (has_board("new", game), has_board("Zoe", game)) == (True, False)
    assert entry_of(game, "Ada").seat.holds.get().ended_at is None
