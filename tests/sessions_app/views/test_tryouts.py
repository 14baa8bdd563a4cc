"""Play now (R25)."""

import re
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.test import Client
from django.utils import timezone

from calls.domain.roster import locked_roster
from salvo.domain.position import Position
from sessions_app.domain import creation, tryouts
from sessions_app.domain.deletion import erase_marked_sessions
from sessions_app.domain.due import do_due_work
from sessions_app.models import Community, Entry, IssuedCode, Seat, Session
from tests.series.season import FRIDAYS, new_series
from tests.support.games import fresh, phone_of
from tests.support.radio import radio
from tests.support.salvo import submit, words

pytestmark = pytest.mark.django_db


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


def play(phone, mode="radio"):
    answer = phone.post("/play/", {"mode": mode})
    assert answer.status_code == 302, words(answer)
    return Session.objects.get(code=answer.url.split("/")[2])


def hurry_to_the_end(phone, session):
    while not session.outcome():
        assert phone.post(f"/g/{session.code}/hurry/").status_code == 302


def codes_in_play():
    return set(Session.objects.tryouts().values_list("code", flat=True))


@pytest.mark.both_databases
def test_one_tap_on_the_home_page_gives_a_board_and_a_get_creates_nothing():
    browser = Client(enforce_csrf_checks=True)
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get("/").text)[1]
    assert browser.get("/play/?mode=radio").status_code == 200
    assert not Session.objects.exists()
    board = browser.post("/play/", {"mode": "radio", "csrfmiddlewaretoken": token}, follow=True)
    assert len(re.findall(r"<[^<>]*\bdata-ship\b[^<>]*>", board.text)) == 17
    session = Session.objects.get()
    assert (session.organizer, session.options["fire"], session.on_autopilot) == (None, True, True)
    assert [entry.computer for entry in session.entries.all()] == [False] + [True] * 5
    assert not IssuedCode.objects.exists()


@pytest.mark.parametrize("fields", [{}, {"mode": "chess"}])
def test_it_needs_a_game(client, fields):
    answer = client.post("/play/", fields)
    assert (answer.status_code, "Choose a game." in words(answer)) == (422, True)


def test_a_radio_tryout_plays_itself_out_and_closes(client, clock):
    session = play(client)
    clock.shift(15)
    for _ in range(100):
        clock.shift(5)
        do_due_work()
        if fresh(session).is_closed:
            break
    assert fresh(session).ending == "finished"
    assert {call.source for call in session.calls.all()} == {"fired"}
    assert client.get(f"/g/{session.code}/record.json").json()["practice"] is True
    assert "Organizer this site" in words(client.get(f"/g/{session.code}/"))


def test_only_a_tryout_can_be_hurried(client, host):
    session = play(client)
    assert client.post(f"/g/{session.code}/hurry/", HTTP_HX_REQUEST="true").status_code == 204
    assert session.calls.count() == 1
    real = radio(host)
    assert phone_of("Ada").post(f"/g/{real.code}/hurry/").status_code == 422
    assert not real.calls.exists()


def test_a_salvo_round_resolves_on_the_visitors_orders_and_ends_without_them(client, clock):
    session = play(client, "salvo")
    fields = {"round": 1, "shots": "A1 B2 C3"}
    assert client.post(f"/g/{session.code}/orders/", fields).status_code == 302
    assert Position.of(fresh(session)).round_number == 2
    assert set(session.orders.values_list("source", flat=True)) == {"player", "computer"}
    submit(client, f"/g/{session.code}/resign/")
    for _ in range(40):
        clock.shift(3)
        do_due_work()
        if fresh(session).is_closed:
            break
    assert fresh(session).ending == "finished"


@pytest.mark.both_databases
def test_a_device_has_one_at_a_time(client):
    first = play(client)
    assert play(client) == first
    hurry_to_the_end(client, first)
    second = play(client)
    third = play(client, "salvo")
    assert (len({first, second, third}), codes_in_play()) == (3, {third.code})
    assert client.get(second.board_url).status_code == 404


@pytest.mark.both_databases
def test_the_finished_and_the_idle_make_room_and_then_the_answer_is_friendly(monkeypatch, clock):
    monkeypatch.setattr(tryouts, "LIMIT", 2)
    idle, finished = play(phone_of("Ada"), "salvo"), play(phone_of("Bo"))
    refused = phone_of("Cy").post("/play/", {"mode": "radio"})
    assert refused.status_code == 429
    assert "All 2 try-outs are in play just now" in words(refused)
    hurry_to_the_end(phone_of("Bo"), finished)
    clock.shift(timedelta(minutes=10))
    third = play(phone_of("Cy"), "salvo")
    assert codes_in_play() == {idle.code, third.code}
    clock.shift(timedelta(minutes=6))
    fourth = play(phone_of("Di"))
    assert codes_in_play() == {third.code, fourth.code}


@pytest.mark.both_databases
def test_starting_is_throttled_without_shutting_out_the_neighbours(client, monkeypatch):
    monkeypatch.setattr("accounts.domain.throttle.USUAL_LIMIT", 2)
    play(client, "salvo")
    kept = play(client, "radio")
    assert client.post("/play/", {"mode": "salvo"}).status_code == 429
    assert {kept.code, play(phone_of("Bo")).code} == codes_in_play()


@pytest.mark.parametrize("day", [timedelta(days=1), timedelta(days=-1)], ids=["on", "wrong clock"])
@pytest.mark.both_databases
def test_it_is_deleted_a_day_after_its_last_move_and_a_practice_is_not(
    client, host_client, clock, day
):
    host_client.post("/organize/new/practice/", {"mode": "salvo", "language": "en"})
    session = play(client, "salvo")
    clock.shift(timedelta(hours=2))
    client.post(f"/g/{session.code}/orders/", {"round": 1, "shots": "A1"})
    if day.days > 0:
        clock.shift(day - timedelta(minutes=1))
        tryouts.discard_old()
        assert codes_in_play() == {session.code}
        day = timedelta(minutes=1)
    clock.shift(day)
    tryouts.discard_old()
    erase_marked_sessions()
    assert Session.objects.get().organizer
    assert Seat.objects.count() == Entry.objects.count() == 6


def test_the_admin_switches_them_off(client, admin_client):
    session = play(client)
    url = admin_client.get("/admin/sessions_app/community/").url
    assert admin_client.post(url, {"name": "Our club"}).status_code == 302
    assert "/play/" not in client.get("/").text
    refused = phone_of("Bo").post("/play/", {"mode": "radio"})
    assert (refused.status_code, codes_in_play()) == (422, {session.code})
    assert "switched off" in words(refused)


@pytest.mark.both_databases
def test_they_are_off_after_an_upgrade_and_on_for_a_new_site(django_user_model):
    migration = import_module("sessions_app.migrations.0004_upgrade_rows")
    editor = SimpleNamespace(connection=connection)
    migration.switch_off_tryouts(apps, editor)
    assert Community.load().tryouts
    django_user_model.objects.create_user("host")
    migration.switch_off_tryouts(apps, editor)
    assert not Community.load().tryouts


@pytest.mark.both_databases
def test_the_clubs_next_real_game_is_offered(client, host):
    new_series(host, schedule=FRIDAYS)
    assert "Next, with real people: Friday net" in words(client.get("/play/"))
    creation.create_session(host, mode="radio", title="Unlisted", listed=False)
    creation.create_session(host, mode="radio", title="Tonight")
    assert "Next, with real people: Tonight" in words(client.get("/play/"))


def test_a_real_game_offers_the_players_own_name_and_not_the_tryouts(host):
    radio(host, ["Ada"])
    lobby = radio(host, (), locked=False)
    for name, offered in (("Ada", ["Ada"]), ("Bo", [])):
        play(phone := phone_of(name))
        form = phone.get(lobby.get_absolute_url()).text
        assert re.findall(r'name="name" value="([^"]+)"', form) == offered


def test_tryouts_push_no_real_game_out_of_memory(host, monkeypatch):
    monkeypatch.setattr("calls.domain.roster._rosters._size", 1)
    real = radio(host)
    roster = locked_roster(real)
    locked_roster(play(phone_of("Bo")))
    assert locked_roster(real) is roster


def test_a_tryouts_rivals_take_no_room_among_the_shared_pages(client, monkeypatch):
    session = play(client)
    monkeypatch.delattr("sessions_app.live.page_cache._variants")
    for page in ("afloat", f"afloat/{session.entries.last().seed}"):
        assert "Bot" in client.get(f"/g/{session.code}/{page}/?part=board").text
