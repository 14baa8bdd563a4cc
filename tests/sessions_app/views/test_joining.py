"""Joining, leaving and the lock (R3, R4)."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from accounts.domain import throttle
from calls.domain.playoffs import start_playoff
from common.errors import Refused
from fleets.seeds import SEEDS
from sessions_app.domain import devices, joining, lifecycle, roster, settings
from sessions_app.models import RetiredSeed
from sessions_app.models.community import GAME_RULES_VERSION
from tests.support.games import device_of, fresh, phone_of
from tests.support.radio import cells_of, entry_of, overlapping_radio, radio, sink_together
from tests.support.visits import (
    HTMX,
    act,
    assert_refused,
    feed_state,
    hidden_fields,
    look,
    owner_of,
    record_of,
    send,
    unchanged,
    visit,
    words_of,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def lobby(host):
    return radio(host, ["Ada", "Ben"], locked=False)


def names_on(session):
    return list(session.entries.values_list("name", flat=True))


def leave_only(session, *free):
    """Use up every seed but these."""
    spent = set(SEEDS) - set(free) - set(session.entries.values_list("seed", flat=True))
    RetiredSeed.objects.bulk_create(RetiredSeed(session=session, seed=seed) for seed in spent)


def test_joining_gives_a_seed_and_stores_what_was_accepted(client, host, lobby):
    settings.change_settings(lobby, host, {"details": "Channel 7."})
    before = timezone.now()
    assert send(client, lobby, "join", name="  Zoë  K1ABC ").url == lobby.board_url
    entry = entry_of(lobby, "Zoë K1ABC")
    assert 1000 <= entry.seed <= 9999
    assert (entry.game_rules_version, entry.announcement_version) == (GAME_RULES_VERSION, 2)
    assert before <= entry.joined_at <= timezone.now()
    assert not entry.added_by_organizer


def test_the_join_page_warns_and_sets_the_cookie_that_a_retry_needs(client, lobby):
    page = client.get(lobby.get_absolute_url())
    assert "Give no address, phone number" in page.text
    cookie = page.cookies[devices.COOKIE]
    assert cookie["httponly"]
    for _ in range(2):
        lost_its_answer = Client()
        lost_its_answer.cookies[devices.COOKIE] = cookie.value
        assert send(lost_its_answer, lobby, "join", name="Cy").url == lobby.board_url
    assert names_on(lobby) == ["Ada", "Ben", "Cy"]


@pytest.mark.parametrize("locked", [False, True])
def test_a_seated_device_always_comes_back_to_its_fleet(host, locked):
    session, phone = radio(host, locked=locked), phone_of("Ada")
    with unchanged(session):
        for name in ["Ada", "Somebody else", "Ben"]:
            assert send(phone, session, "join", name=name).url == session.board_url
        assert phone.get("/", {"code": session.code}).url == session.board_url
    assert owner_of(visit(phone, session, "board")) == "Ada"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("K1ABC", "k1abc"),
        ("K1ABC", "K1-A B.C"),
        ("K1ABC", "Ｋ１ＡＢＣ"),
        ("Zoë", "ZOE"),
        ("Bjørn", "bjorn"),
        ("Straße", "STRASSE"),
        ("Οδυσσεύς", "ΟΔΥΣΣΕΥΣ"),
    ],
)
def test_a_taken_name_is_refused_and_offers_the_seat_back(client, host, first, second):
    session = radio(host, [first], locked=False)
    with unchanged(session):
        response = send(client, session, "join", name=second)
    assert_refused(response, f"{first} is already on the roster.", typed=second)
    assert f"/g/{session.code}/rejoin/?name=" in response.text


def test_any_script_is_welcome_and_shows_as_typed(host):
    names = ["李雷", "李磊", "राम", "रीमा", "محمد", "かき", "がき", "🚢"]
    assert names_on(radio(host, names)) == names


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("", "Give a radio name or nickname."),
        ("?!", "needs at least one letter or digit"),
        ("W" * 41, "40 characters at most, and this one has 41"),
        ("ada@example.org", "looks like an e-mail address"),
        ("Ada (555) 010-0199", "looks like a phone number"),
    ],
)
def test_an_unfit_name_is_refused_with_the_reason(client, lobby, name, sentence):
    with unchanged(lobby):
        assert_refused(send(client, lobby, "join", name=name), sentence, typed=name or None)
        assert_refused(send(phone_of("Ada"), lobby, "rename", name=name), sentence, name or None)


@pytest.mark.parametrize(
    ("end", "sentence"),
    [
        (lambda s, h: settings.set_registration(s, h, is_open=False), "closed for now"),
        (lambda s, h: settings.change_settings(s, h, {"capacity": 2}), "it holds 2 players"),
        (lambda s, h: roster.lock(s, h), "the roster is locked"),
        (lambda s, h: lifecycle.cancel(s, h, "Storm."), "This session is closed."),
    ],
    ids=["closed", "full", "locked", "cancelled"],
)
def test_a_latecomer_is_told_why(client, host, lobby, end, sentence):
    end(lobby, host)
    with unchanged(lobby):
        assert_refused(send(client, lobby, "join", name="Cy"), sentence, typed="Cy")


def test_the_deadline_closes_registration_and_does_not_lock(client, host, host_client):
    deadline = timezone.now() + timedelta(hours=1)
    session = radio(host, ["Ada"], locked=False, registration_deadline=deadline)
    with time_machine.travel(deadline, tick=False):
        assert_refused(send(client, session, "join", name="Cy"), "its deadline has passed", "Cy")
        assert_refused(act(host_client, session, "registration/open"), "Move it in the settings")
        assert record_of(session)["stage"] == "registration"
        settings.change_settings(session, host, {"registration_deadline": None})
        assert send(client, session, "join", name="Cy").status_code == 302


def test_registration_closes_and_opens_and_a_repeat_logs_nothing(client, host_client, lobby):
    for action, status in [("close", 422), ("open", 302)]:
        act(host_client, lobby, f"registration/{action}")
        with unchanged(lobby):
            assert act(host_client, lobby, f"registration/{action}").status_code == 302
        assert send(client, lobby, "join", name="Cy").status_code == status


def test_nobody_accepts_an_announcement_that_they_have_not_seen(client, host, lobby):
    shown = hidden_fields(client.get(lobby.get_absolute_url()))
    settings.change_settings(lobby, host, {"eligibility": "Members only."})
    response = send(client, lobby, "join", name="Cy", **shown)
    assert_refused(response, "The announcement has just changed.", typed="Cy")
    assert "Members only." in response.text
    assert send(client, lobby, "join", name="Cy", **hidden_fields(response)).status_code == 302


@pytest.mark.parametrize(("allowed", "names"), [(False, ["Ada"]), (True, ["Ada", "Kid"])])
def test_a_second_player_on_a_device_needs_the_hosts_leave(host, allowed, names):
    session, phone = radio(host, ["Ada"], locked=False, shared_devices=allowed), phone_of("Ada")
    for _ in range(2):
        response = send(phone, session, "join", name="Kid", second_player="true")
    assert names_on(session) == names
    assert owner_of(phone.get(response.url)) == names[-1]
    first = visit(phone, session, "board", player=entry_of(session, "Ada").pk)
    assert re.findall("Switch to <bdi>(.*?)<", first.text) == names[1:]


def test_the_join_form_remembers_last_weeks_name(host, lobby):
    next_week = radio(host, (), locked=False)
    assert 'value="Ada"' in phone_of("Ada").get(next_week.get_absolute_url()).text


def test_renaming_keeps_the_fleet(host_client, lobby):
    ada, ben, cells = entry_of(lobby, "Ada"), entry_of(lobby, "Ben"), cells_of(lobby, "Ada")
    send(phone_of("Ada"), lobby, "rename", name="ADA")
    act(host_client, lobby, f"players/{ben.pk}/rename", name="Benny")
    assert names_on(lobby) == ["ADA", "Benny"]
    assert cells_of(lobby, "ADA") == cells
    assert [entry for _, entry in feed_state(lobby)["changed"]] == [ada.pk, ben.pk]
    with unchanged(lobby):
        assert act(host_client, lobby, f"players/{ben.pk}/rename", name="Benny").status_code == 302
        taken = act(host_client, lobby, f"players/{ada.pk}/rename", name="benny")
    assert_refused(taken, "Benny is already on the roster.", typed="benny")


def test_a_player_who_left_or_was_removed_can_join_again(host_client, lobby):
    removal = f"players/{entry_of(lobby, 'Ben').pk}/remove"
    send(phone_of("Ada"), lobby, "withdraw")
    act(host_client, lobby, removal)
    assert names_on(lobby) == []
    with unchanged(lobby):
        assert send(phone_of("Ada"), lobby, "withdraw").url == lobby.get_absolute_url()
        again = act(host_client, lobby, removal)
    assert "already off the roster" in host_client.get(again.url).text
    assert send(phone_of("Ben"), lobby, "join", name="Ben").url == lobby.board_url


@pytest.mark.parametrize("sealed_later", [False, True])
def test_a_seed_whose_fleet_was_shown_is_never_issued_again(client, host, lobby, sealed_later):
    leave_only(lobby)
    settings.change_settings(lobby, host, {"sealed": sealed_later})
    roster.remove(lobby, entry_of(lobby, "Ada"))
    with unchanged(lobby):
        assert_refused(send(client, lobby, "join", name="Cy"), "is not issued again", typed="Cy")


def test_a_restart_before_the_lock_frees_the_seeds(client, host, host_client):
    start = timezone.now() + timedelta(days=1)
    session = radio(host, ["Ada"], locked=False, starts_at=start, registration_deadline=start)
    leave_only(session)
    assert_refused(send(client, session, "join", name="Cy"), "The host can restart the game")
    act(host_client, session, "restart", reason="A flood.", reopen="on")
    restart = fresh(session).next_session()
    assert bytes(restart.game_key) != bytes(session.game_key)
    assert (restart.starts_at, restart.registration_deadline) == (start, start)
    assert send(client, restart, "join", name="Cy").url == restart.board_url
    assert names_on(restart) == ["Ada", "Cy"]


class TestDoingItTooOften:
    @pytest.mark.parametrize("action", ["withdraw", "rename"])
    def test_one_device_must_wait_and_its_neighbour_need_not(self, client, lobby, action):
        def go(number):
            send(client, lobby, "join", name="Cy")
            return send(client, lobby, action, name=f"Cy {number}")

        assert [go(number).status_code for number in range(11)] == [302] * 10 + [429]
        assert "done too often from here. Wait 10 minutes" in go(11).text
        assert send(phone_of("Ada"), lobby, action, name="Addy").status_code == 302
        with time_machine.travel(timezone.now() + throttle.WINDOW):
            assert go(12).status_code == 302

    def test_dropping_the_cookie_meets_a_limit_that_grows_with_the_hall(self, lobby, monkeypatch):
        monkeypatch.setattr("sessions_app.views.boards._GOES_FOR_AN_ADDRESS", 1)

        def come_and_go(**address):
            device = Client(**address)
            assert send(device, lobby, "join", name=f"Bot {lobby.log.count()}").status_code == 302
            return send(device, lobby, "withdraw").status_code

        assert [come_and_go() for _ in range(5)] == [302] * 4 + [429]
        assert come_and_go(REMOTE_ADDR="192.0.2.1") == 302

    def test_one_device_cannot_fill_the_roster(self, client, host, monkeypatch):
        monkeypatch.setattr("sessions_app.views.joining._JOINS_FOR_A_DEVICE", 2)
        session = radio(host, (), locked=False, shared_devices=True)
        answers = [send(client, session, "join", name=n, second_player="true") for n in "ABCD"]
        assert [answer.status_code for answer in answers] == [302, 302, 302, 429]


def test_a_host_is_not_told_that_a_finalist_can_join_again(host, host_client):
    tied = sink_together(overlapping_radio(host), "Ada", "Ben", "Cy")
    playoff = lifecycle.restart(start_playoff(tied, host), host, "Static.")
    page = look(host_client, playoff, f"players/{entry_of(playoff, 'Ben').pk}/remove").text
    assert "cannot join it again" in page
    assert "can join again" not in page
    with unchanged(playoff):
        flood = act(host_client, playoff, "registration/flood", since="2020-01-01T00:00")
    assert_refused(flood, "This is a playoff")


def test_a_seed_that_stayed_sealed_goes_back_in_the_hat(host):
    session = radio(host, ["Ada"], locked=False, sealed=True)
    leave_only(session)
    ada = entry_of(session, "Ada")
    roster.remove(session, ada)
    assert joining.join(session, device_of("Cy"), "Cy").seed == ada.seed


def test_a_sealed_fleet_is_shown_at_the_lock(host):
    session, phone = radio(host, locked=False, prize="A mug"), phone_of("Ada")
    for headers in (None, HTMX):
        assert "data-ship" not in visit(phone, session, "board", headers).text
    assert visit(phone, session, "card").status_code == 403
    roster.lock(session, host)
    state = feed_state(session)
    assert state["allChanged"] == state["revision"]
    for page in ("board", "card"):
        assert visit(phone, session, page).text.count("data-ship=") == 17


def test_the_lobby_shows_who_has_not_opened_their_board(client, host, host_client, lobby):
    [cy] = roster.add_players(lobby, host, ["Cy"])
    send(client, lobby, f"seat/{cy.seat.links.get().token}")
    visit(client, lobby, "board")
    assert list(host_client.get(lobby.dashboard_url).context["unopened"]) == [cy]
    assert send(client, lobby, "opened", HTMX).status_code == 204
    assert list(host_client.get(lobby.dashboard_url).context["unopened"]) == []


@pytest.mark.both_databases
def test_a_flood_is_cleared_from_the_chosen_minute(host, host_client, lobby):
    flood = [joining.join(lobby, device_of(f"bot{n}"), f"bot{n}").pk for n in range(5)]
    roster.add_players(lobby, host, ["Asked on the air"])
    later = timezone.now() + timedelta(minutes=5)
    lobby.entries.exclude(name__in=["Ada", "Ben"]).update(joined_at=later)
    choices = look(host_client, lobby, "registration/flood").context["form"]["since"].subwidgets
    assert choices[0].choice_label.endswith(": removes 5 players")

    since = choices[0].data["value"]
    act(host_client, lobby, "registration/flood", since=since)
    assert names_on(lobby) == ["Ada", "Ben", "Asked on the air"]
    assert not fresh(lobby).registration_open
    assert lobby.retired_seeds.count() == len(flood)
    with unchanged(lobby):
        act(host_client, lobby, "registration/flood", since=since)
        assert_refused(act(host_client, lobby, "registration/flood", since="soon"), "valid date")


def test_an_empty_roster_cannot_be_locked(host, host_client):
    session = radio(host, (), locked=False)
    with unchanged(session):
        assert_refused(act(host_client, session, "lock"), "the roster has none")


def test_the_lock_asks_first_and_then_the_roster_is_final(host, host_client, lobby):
    with unchanged(lobby):
        assert "Lock the roster with 2 players?" in words_of(look(host_client, lobby, "lock"))
    assert act(host_client, lobby, "lock").url == lobby.dashboard_url
    assert fresh(lobby).fingerprint in visit(Client(), lobby, "log").text

    ada, phone = entry_of(lobby, "Ada").pk, phone_of("Ada")
    with unchanged(lobby):
        assert_refused(act(host_client, lobby, "lock"), "already locked")
        for response in [
            send(phone, lobby, "rename", name="Eve"),
            send(phone, lobby, "withdraw"),
            act(host_client, lobby, f"players/{ada}/rename", name="Eve"),
            act(host_client, lobby, f"players/{ada}/remove"),
            act(host_client, lobby, "registration/open"),
            act(host_client, lobby, "registration/flood", since="2020-01-01T00:00"),
        ]:
            assert_refused(response, "The roster is locked")
        with pytest.raises(Refused, match="registration settings cannot change"):
            settings.change_settings(lobby, host, {"sealed": True})
