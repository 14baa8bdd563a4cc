"""A page that is filled in from a blank is the page that its reader would have had drawn."""

import re
from datetime import UTC, datetime

import pytest
from django.conf import settings
from django.test import Client

from calls.domain.playoffs import start_playoff
from outbox.models import PUSH, Destination, Subscription
from series.domain import founding, games
from sessions_app.domain import joining, lifecycle, notices, roster, seats
from tests.support.games import device_of, fresh, phone_of
from tests.support.radio import (
    disqualify,
    draw,
    entry_of,
    overlapping_radio,
    radio,
    sink_together,
)
from tests.support.visits import HTMX, hidden_fields, owner_of, send, visit

pytestmark = pytest.mark.django_db

NAMES = ["Ada", '<b>O\'Ben & "co"', "Cy"]
START = datetime(2099, 1, 9, 19, tzinfo=UTC)


def lobby(host, **fields):
    return radio(host, NAMES, locked=False, **fields)


def in_a_series(host):
    series = founding.create_series(host, mode="radio", title="Fridays", code="FRIDAY")
    session = games.open_next_game(series, host).session
    for name in NAMES:
        joining.join(session, device_of(name), name)
    return session


def with_a_subscriber(host):
    service = Destination.objects.create(kind=PUSH, lane="push.test 0", url="https://push.test/")
    Subscription.objects.create(device=device_of("Ada"), destination=service, language="de")
    return lobby(host, starts_at=START)


def with_a_second_device(host):
    session = lobby(host)
    seats.give_hold(entry_of(session, "Ada").seat, device_of("Tablet"), just_rejoined=True)
    return session


def with_a_shared_device(host):
    session = lobby(host, shared_devices=True)
    joining.join(session, device_of("Ada"), "Kid", second_player=True)
    return session


def with_an_unopened_board(host):
    session = lobby(host)
    session.entries.filter(name="Ada").update(opened_board=False)
    return session


def playoff(host):
    return start_playoff(sink_together(overlapping_radio(host, NAMES), *NAMES), host)


STATES = {
    "lobby": lambda host: lobby(host, sealed=False),
    "sealed": lambda host: lobby(host, sealed=True),
    "short": lambda host: lobby(host, sealed=False, options={"lives": 5}),
    "fired": lambda host: radio(host, NAMES, options={"lives": 5, "fire": True}),
    "series": in_a_series,
    "subscriber": with_a_subscriber,
    "second device": with_a_second_device,
    "shared device": with_a_shared_device,
    "unopened": with_an_unopened_board,
    "locked": lambda host: radio(host, NAMES, sealed=True),
    "disqualified": lambda host: disqualify(radio(host, NAMES), "Ada"),
    "called": lambda host: draw(radio(host, NAMES), 1),
    "restarted": lambda host: lifecycle.restart(radio(host, NAMES), host, "Static."),
    "playoff": playoff,
}


def without_tokens(response):
    """Each answer masks its CSRF token afresh, and a blank's language links name no player."""
    assert response.status_code == 200
    text = re.sub(r'(name="csrfmiddlewaretoken" value=")\w{64}"', r'\1"', response.text)
    return re.sub(r'href="\?player=\d+&amp;lang=', 'href="?lang=', text)


@pytest.mark.parametrize("state", STATES)
def test_each_board_is_the_one_that_would_be_drawn_for_its_player(host, state, monkeypatch):
    session = fresh(STATES[state](host))
    players = {name: entry_of(session, name).pk for name in NAMES[:2]}

    def boards():
        return [
            without_tokens(visit(phone_of(name), session, "board", headers, player=player))
            for headers in (None, HTMX, {"Accept-Language": "de"})
            for name, player in players.items()
        ]

    filled_in = boards()
    monkeypatch.setattr("calls.views.board.all_stand_alike", lambda position: False)
    assert filled_in == boards()


@pytest.mark.parametrize("locked", [False, True])
def test_a_crowds_boards_are_drawn_once_and_for_nobody(host, locked):
    session = radio(host, locked=locked, sealed=False)
    first = visit(phone_of("Ada"), session, "board")
    if not locked:
        joining.join(session, device_of("Dee"), "Dee")
    second = visit(phone_of("Ben"), session, "board")
    assert (owner_of(first), owner_of(second)) == ("Ada", "Ben")
    drawn = [[each.name for each in board.templates] for board in (first, second)]
    assert ["base.html" in names for names in drawn] == [True, False]
    assert first.context["entry"].name == ""


def test_a_notice_and_the_lock_outdate_a_boards_blank(host):
    session, phone = lobby(host, sealed=True), phone_of("Ada")
    assert "Read my fleet" not in visit(phone, session, "board").text
    notices.post_notice(session, host, "Tune to 7.1.")
    assert "Tune to 7.1." in visit(phone, session, "board").text
    roster.lock(session, host)
    assert "Read my fleet" in visit(phone, session, "board").text


def test_each_visitor_gets_a_token_of_their_own_and_the_present_count(host):
    session = radio(host, (), locked=False, capacity=9)
    for count, name in enumerate(NAMES):
        phone = Client(enforce_csrf_checks=True)
        page = phone.get(session.get_absolute_url())
        assert f"{count} of 9" in page.text
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        fields = {**hidden_fields(page), "csrfmiddlewaretoken": token}
        assert send(phone, session, "join", name=name, **fields).status_code == 302


def test_a_hosts_menu_is_neither_lost_nor_shared(client, host, host_client):
    url = lobby(host).get_absolute_url()
    assert settings.SESSION_COOKIE_NAME in host_client.cookies
    menus = ["My sessions" in reader.get(url).text for reader in (host_client, client, host_client)]
    assert menus == [True, False, True]


def test_an_odd_htmx_header_spoils_no_other_players_board(host):
    session = lobby(host)
    visit(phone_of("Ada"), session, "board", {"HX-Request": "false"})
    assert "<html" not in visit(phone_of("Cy"), session, "board", HTMX).text
