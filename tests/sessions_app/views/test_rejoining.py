"""Getting a seat back, by rejoin code, private link or pairing (R15)."""

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from calls.domain.playoffs import start_playoff
from common.errors import Refused
from sessions_app.domain import handovers, lifecycle, roster
from sessions_app.domain.creation import create_practice
from tests.support.games import phone_of
from tests.support.radio import disqualify, entry_of, overlapping_radio, radio, sink_together
from tests.support.visits import (
    HTMX,
    act,
    assert_refused,
    feed_state,
    look,
    owner_of,
    send,
    unchanged,
    visit,
    words_of,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def session(host):
    return radio(host)


def seated_as(client, session):
    response = visit(client, session, "board")
    return owner_of(response) if response.status_code == 200 else None


def rejoin_code(session, name):
    return entry_of(session, name).seat.grouped_rejoin_code


def ask_for_seat(client, session, name):
    return client.get(send(client, session, "pair", name=name).url).context["pairing"].number


def test_a_rejoin_code_adds_a_device_however_it_is_typed(client, session):
    code = rejoin_code(session, "Ada")
    assert code in visit(phone_of("Ada"), session, "board").text
    for typed in (code.lower().replace("-", " "), code):
        assert send(client, session, "rejoin", rejoin_code=typed).url == session.board_url
    assert seated_as(client, session) == seated_as(phone_of("Ada"), session) == "Ada"
    assert rejoin_code(session, "Ada") == code


def test_a_name_and_seed_sign_nobody_in(client, session):
    seed = str(entry_of(session, "Ada").seed)
    with unchanged(session):
        for typed in (seed, f"Ada {seed}", "2222-2222-2222"):
            response = send(client, session, "rejoin", rejoin_code=typed)
            assert_refused(response, "That is not a rejoin code.", typed)
        assert_refused(
            send(client, session, "join", name="Ada", seed=seed), "already on the roster"
        )
    assert seated_as(client, session) is None


def test_wrong_codes_are_throttled_without_stopping_a_neighbour(client, session):
    statuses = [send(client, session, "rejoin", rejoin_code="0000").status_code for _ in range(11)]
    assert statuses == [422] * 10 + [429]
    neighbour = send(Client(), session, "rejoin", rejoin_code=rejoin_code(session, "Ada"))
    assert neighbour.url == session.board_url


def test_a_rejoin_code_outlasts_a_restart_and_the_close(host, session):
    code, successor = rejoin_code(session, "Ada"), lifecycle.restart(session, host, "Static.")
    for where in (session, successor):
        assert send(Client(), where, "rejoin", rejoin_code=code).url == where.board_url


def test_pairing_moves_the_seat_in_public_and_tells_the_old_device(client, host_client, session):
    old_code, number = rejoin_code(session, "Ada"), ask_for_seat(client, session, "ADA")
    assert ask_for_seat(client, session, "Ada") == number
    assert visit(client, session, "pair", HTMX).status_code == 204
    assert "1 player asks for their seat" in host_client.get(session.dashboard_url).text
    with unchanged(session):
        assert look(host_client, session, "pairing", number=number).context["pairing"].entry.name
    assert seated_as(client, session) is None

    assert act(host_client, session, "pairing", number=number).url == session.dashboard_url
    assert visit(client, session, "pair", HTMX)["HX-Redirect"] == session.board_url
    assert (seated_as(client, session), seated_as(phone_of("Ada"), session)) == ("Ada", None)
    assert "This device was signed out." in phone_of("Ada").get(session.board_url, follow=True).text
    assert feed_state(session)["changed"][-1][1] == entry_of(session, "Ada").pk
    assert "The seat of Ada was moved" in visit(Client(), session, "log").text
    with unchanged(session):
        assert_refused(
            send(phone_of("Ada"), session, "rejoin", rejoin_code=old_code), "not a rejoin"
        )
        assert_refused(act(host_client, session, "pairing", number=number), "No device is waiting")


def test_approving_one_request_for_a_seat_ends_the_others(host_client, session):
    impostor, player = Client(), Client()
    false, true = (ask_for_seat(device, session, "Ada") for device in (impostor, player))
    act(host_client, session, "pairing", number=true)
    assert_refused(act(host_client, session, "pairing", number=false), "No device", typed=false)
    assert (seated_as(player, session), seated_as(impostor, session)) == ("Ada", None)


def test_a_pairing_number_expires_and_is_good_in_its_own_session_only(
    client, host, host_client, session
):
    number = ask_for_seat(client, session, "Ada")
    assert_refused(act(host_client, radio(host), "pairing", number=number), "No device is waiting")
    with time_machine.travel(timezone.now() + handovers.PAIRING_LIFETIME), unchanged(session):
        assert_refused(act(host_client, session, "pairing", number=number), "No device is waiting")
        assert visit(client, session, "pair").context["pairing"] is None


def test_only_a_person_on_the_roster_of_an_open_session_can_be_asked_for(client, host, session):
    assert_refused(send(client, session, "pair", name="Eve"), "Nobody called Eve", typed="Eve")
    practice = create_practice(host, "radio")
    assert_refused(send(client, practice, "pair", name="Bot Orca"), "Nobody called")
    lifecycle.cancel(session, host, "Storm.")
    assert_refused(send(client, session, "pair", name="Ada"), "This session is closed", "Ada")


class TestPairingWhenTheGameMovesOn:
    @pytest.fixture
    def session(self, host):
        """Ben and Cy went down together. Ada was disqualified."""
        return sink_together(disqualify(overlapping_radio(host), "Ada"), "Ben", "Cy")

    @pytest.fixture(params=["restart", "playoff"])
    def move_on(self, request, host, session):
        if request.param == "restart":
            return lambda: lifecycle.restart(session, host, "Static.")
        return lambda: start_playoff(session, host)

    def test_a_number_stays_good(self, client, host_client, session, move_on):
        waiting = send(client, session, "pair", name="Ben").url
        number = client.get(waiting).context["pairing"].number
        successor = move_on()
        assert client.get(waiting, headers=HTMX).status_code == 204
        asked = host_client.get(act(host_client, session, "pairing", number=number).url)
        assert (asked.context["session"], asked.context["name"]) == (successor, "Ben")
        act(host_client, successor, "pairing", number=number)
        assert client.get(waiting, headers=HTMX)["HX-Redirect"] == successor.board_url
        assert seated_as(client, successor) == "Ben"

    def test_the_old_games_page_asks_in_the_new_one(self, client, host_client, session, move_on):
        successor = move_on()
        assert "Ask for my seat" in visit(client, session, "rejoin").text
        act(host_client, successor, "pairing", number=ask_for_seat(client, session, "Ben"))
        assert seated_as(client, successor) == "Ben"

    def test_somebody_who_was_left_behind_gets_their_seat_in_public(
        self, client, host_client, session, move_on
    ):
        successor = move_on()
        act(host_client, successor, "pairing", number=ask_for_seat(client, successor, "Ada"))
        assert (seated_as(client, session), seated_as(phone_of("Ada"), session)) == ("Ada", None)
        assert "The seat of Ada was moved" in visit(Client(), successor, "log").text

    def test_but_not_from_a_host_of_the_later_game_alone(self, client, django_user_model, move_on):
        successor, guest = move_on(), django_user_model.objects.create_user("guest")
        successor.cohosts.add(guest)
        with pytest.raises(Refused, match="a game that you do not host"):
            handovers.approve_pairing(successor, guest, ask_for_seat(client, successor, "Ada"))

    def test_a_close_ends_the_wait_and_says_why(self, client, host, host_client, session):
        number = ask_for_seat(client, session, "Ben")
        lifecycle.close(session, host)
        assert "a host can no longer move a seat" in visit(client, session, "pair").text
        assert_refused(act(host_client, session, "pairing", number=number), "No device is waiting")


def test_a_pairing_that_lapses_on_a_shared_phone_opens_nobodys_board(session):
    phone = phone_of("Ada")
    waiting = send(phone, session, "pair", name="Ben").url
    with time_machine.travel(timezone.now() + handovers.PAIRING_LIFETIME):
        assert "has expired" in phone.get(waiting).text


class TestPrivateLinks:
    @pytest.fixture
    def session(self, host):
        session = radio(host, (), locked=False)
        roster.add_players(session, host, ["Ada"])
        return session

    def link(self, session):
        return f"seat/{entry_of(session, 'Ada').seat.links.get(ended_at=None).token}"

    def test_a_preview_of_the_link_neither_uses_it_nor_names_the_player(self, client, session):
        with unchanged(session):
            assert ">Ada<" not in visit(client, session, self.link(session)).text
        assert seated_as(client, session) is None

    def test_it_is_good_once_but_forgives_a_second_tap(self, client, session):
        link = self.link(session)
        assert send(client, session, link).url == session.board_url
        with unchanged(session):
            assert send(client, session, link).url == session.board_url
            assert_refused(send(Client(), session, link), "This link has been used or replaced.")
        assert "taken with a private link" in visit(Client(), session, "log").text

    def test_a_replaced_link_stops_working(self, client, host_client, session):
        old, replace = self.link(session), f"players/{entry_of(session, 'Ada').pk}/link"
        act(host_client, session, replace)
        assert_refused(send(client, session, old), "used or replaced")
        assert self.link(session) in words_of(look(host_client, session, "links"))
        send(client, session, self.link(session))
        with unchanged(session):
            assert_refused(act(host_client, session, replace), "Ada has no link.")

    def test_pairing_ends_a_link_that_was_never_used(self, client, host_client, session):
        link = self.link(session)
        act(host_client, session, "pairing", number=ask_for_seat(client, session, "Ada"))
        assert_refused(send(Client(), session, link), "used or replaced")
