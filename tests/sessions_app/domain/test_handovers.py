"""Which hosts may see a seat's link or move the seat, and what a hand-over replaces (R15)."""

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from accounts.models import User
from calls.domain.playoffs import start_playoff
from common.errors import Refused
from sessions_app.domain import handovers, hosts, lifecycle, roster
from sessions_app.domain.links import links_for
from sessions_app.models import Entry
from tests.series.season import deal_for, finish
from tests.support.games import device_of, fresh, phone_of
from tests.support.radio import disqualify, entry_of, radio
from tests.support.salvo import locked_salvo, open_salvo
from tests.support.visits import act, assert_refused, look, send, unchanged, visit

pytestmark = pytest.mark.django_db


@pytest.fixture
def cora():
    return User.objects.create_user("cora")


@pytest.fixture
def game(host, cora):
    return locked_salvo(host, cohosts=[cora])


def token_of(session, name="Ada"):
    return links_for(session, session.organizer)[entry_of(session, name).pk]


def has_board(client, session):
    return visit(client, session, "board").status_code == 200


@pytest.mark.both_databases
def test_a_host_removed_from_the_successor_keeps_no_way_in(client, host, cora, game):
    seen, code = links_for(game, cora), entry_of(game, "Ada").seat.rejoin_code
    successor = lifecycle.restart(game, host, "Wrong size.")
    hosts.remove_cohost(successor, host, cora)

    client.force_login(cora)
    assert "/seat/" not in client.get(f"/organize/{game.code}/links.csv").text
    assert "5 seats are also in a game that you do not host" in look(client, game, "links").text
    assert "/seat/" not in client.get(game.dashboard_url).text
    assert len(seen) == len(links_for(game, host)) == 5
    for token in seen.values():
        assert_refused(send(Client(), successor, f"seat/{token}"), "used or replaced")
    assert has_board(phone_of("Ada"), successor)
    assert entry_of(successor, "Ada").seat.rejoin_code == code

    lifecycle.cancel(successor, host, "A rematch may still follow.")
    assert links_for(game, cora) == {}


def test_a_host_cannot_move_a_seat_that_is_also_in_a_game_that_they_do_not_host(host, cora, game):
    ada, elsewhere = entry_of(game, "Ada"), open_salvo(host, 0)
    roster.enter(elsewhere, [Entry(name="Ada", seat=ada.seat)])
    number = handovers.request_pairing(game, device_of("new"), "Ada").number
    with unchanged(game), pytest.raises(Refused, match="a game that you do not host"):
        handovers.approve_pairing(game, cora, number)
    with unchanged(game), pytest.raises(Refused, match="a game that you do not host"):
        handovers.replace_link(game, ada, cora)
    assert set(links_for(game, host)) - set(links_for(game, cora)) == {ada.pk}

    handovers.approve_pairing(game, host, number)
    for session in (game, elsewhere):
        assert "The seat of Ada was moved" in visit(Client(), session, "log").text


def test_replacing_the_link_still_signs_out_a_removed_host_who_had_used_it(host, cora, game):
    handovers.redeem_link(device_of("cora"), token_of(game))
    hosts.remove_cohost(game, host, cora)
    handovers.replace_link(game, entry_of(game, "Ada"), host)
    assert not has_board(phone_of("cora"), game)


def test_deactivating_a_host_replaces_the_links_that_they_saw(admin_client, cora, game):
    seen = token_of(game)
    admin_client.post(f"/admin/accounts/user/{cora.pk}/change/", {"username": "cora"})
    assert not User.objects.get(pk=cora.pk).is_active
    assert token_of(game) != seen


def test_a_pairing_in_salvo_replaces_the_lasting_link(host, game):
    old = token_of(game)
    number = handovers.request_pairing(game, device_of("new"), "Ada").number
    handovers.approve_pairing(game, host, number)
    assert_refused(send(phone_of("Ada"), game, f"seat/{old}"), "used or replaced")
    assert send(Client(), game, f"seat/{token_of(game)}").url == game.board_url


def test_a_spent_link_says_so_before_it_is_pressed_except_to_its_own_device(host, game):
    old = token_of(game)
    assert "Open my board" in visit(Client(), game, f"seat/{old}").text
    handovers.replace_link(game, entry_of(game, "Ada"), host)
    page = visit(Client(), game, f"seat/{old}").text
    assert "used or replaced" in page
    assert "Open my board" not in page
    assert "Open my board" in visit(phone_of("Ada"), game, f"seat/{old}").text


def test_an_expired_pairing_number_says_so_to_player_and_host(host_client, game):
    number = handovers.request_pairing(game, device_of("new"), "Ada").number
    with time_machine.travel(timezone.now() + handovers.PAIRING_LIFETIME), unchanged(game):
        page = visit(phone_of("new"), game, "pair").text
        assert "Your pairing number has expired." in page
        assert 'value="Ada"' in page
        assert_refused(act(host_client, game, "pairing", number=number), "it has expired")


def test_a_pairing_number_from_a_clock_that_was_ahead_has_expired(game):
    with time_machine.travel(timezone.now() + 300 * handovers.PAIRING_LIFETIME):
        misdated = handovers.request_pairing(game, device_of("new"), "Ada").number
    good = handovers.request_pairing(game, device_of("other"), "Ada")
    handovers.expire_misdated_pairings()
    assert handovers.find_pairing(game, good.number) == good
    with pytest.raises(Refused, match="it has expired"):
        handovers.find_pairing(game, misdated)


def test_a_lasting_link_adds_a_device_and_replaces_nothing(client, game):
    token, code = token_of(game), entry_of(game, "Ada").seat.rejoin_code
    send(client, game, f"seat/{token}")
    assert has_board(client, game)
    assert has_board(phone_of("Ada"), game)
    assert (token_of(game), entry_of(game, "Ada").seat.rejoin_code) == (token, code)
    assert "taken with a private link" in visit(Client(), game, "log").text


@pytest.mark.both_databases
def test_a_rematch_replaces_the_links_that_a_host_removed_from_the_playoff_saw(client, host, cora):
    game = radio(host, ["Ada", "Ben"], locked=False, cohosts=[cora])
    [pat] = roster.add_players(game, host, ["Pat"])
    deal_for(game, [("Ada", "Ben"), ("Pat",)])
    roster.lock(game, host)
    finish(game, ("Ada", "Ben"), ("Pat",))
    playoff = start_playoff(fresh(game), host)
    hosts.remove_cohost(playoff, host, cora)
    seen = links_for(game, cora)[pat.pk]
    lifecycle.cancel(playoff, host, "Storm.")

    rematch = lifecycle.rematch(playoff, host, carry_roster=True)
    assert_refused(send(Client(), rematch, f"seat/{seen}"), "used or replaced")
    client.force_login(cora)
    assert "1 seat is also in a game that you do not host" in look(client, game, "links").text
    assert links_for(game, cora) == {}
    assert send(Client(), rematch, f"seat/{token_of(rematch, 'Pat')}").url == rematch.board_url


def test_a_late_join_replaces_the_link_that_a_host_of_only_the_game_before_saw(host, cora, game):
    restart = lifecycle.restart(disqualify(game, "Ada"), host, "Wrong size.", reopen=True)
    hosts.remove_cohost(restart, host, cora)
    seen = links_for(game, cora)[entry_of(game, "Ada").pk]
    send(phone_of("Ada"), restart, "join", name="Ada")
    assert_refused(send(Client(), restart, f"seat/{seen}"), "used or replaced")
    assert "The private link of Ada was replaced." in visit(Client(), restart, "log").text
    assert entry_of(restart, "Ada").seat.rejoin_code == entry_of(game, "Ada").seat.rejoin_code
