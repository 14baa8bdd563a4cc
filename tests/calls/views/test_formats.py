"""Short games, from the form for a new session to the playoff (R18)."""

import gzip
import random
import re
import string
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from calls.domain.claims import verify_claim
from calls.domain.position import Position
from calls.game import RadioGame
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.notices import post_notice
from sessions_app.models import Session
from tests.support.games import fresh
from tests.support.radio import cells_of, crowd, draw, overlapping_radio, radio, sink_together
from tests.support.visits import (
    HTMX,
    act,
    assert_refused,
    count_queries,
    feed_state,
    hidden_fields,
    look,
    make_move,
    record_of,
    save_settings,
    unchanged,
    visit,
    words_of,
)

pytestmark = pytest.mark.django_db


def create(client, **fields):
    return client.post("/organize/new/", {"title": "Net", "mode": "radio", **fields})


def test_the_form_preselects_the_official_game_with_a_sudden_death_playoff(host_client):
    page = host_client.get("/organize/new/").text
    selected = r'name="(\w*lives)"(?:(?!</select>).)*?value="(\d+)" selected'
    assert re.findall(selected, page, re.S) == [("playoff_lives", "1")]
    assert re.search(r'name="mode" value="radio"[^>]* checked', page)


@pytest.mark.parametrize(
    ("fields", "lives"), [({}, (17, 17)), ({"lives": 5, "playoff_lives": 1}, (5, 1))]
)
def test_omitted_lives_are_the_official_game(host_client, fields, lives):
    create(host_client, **fields)
    options = Session.objects.get().options
    assert (options["lives"], options["playoff_lives"]) == lives


def test_other_numbers_of_lives_are_refused(host_client):
    assert "17, 9, 5 or 1 lives" in words_of(create(host_client, lives=3))
    assert not Session.objects.exists()


def test_the_announcement_says_that_lives_are_public(client, host):
    words = words_of(client.get(radio(host, options={"lives": 5}).get_absolute_url()))
    assert "a fleet has 5 lives" in words
    assert "lives are public, by name" in words


def test_lives_can_change_until_the_lock_and_not_after(host, host_client):
    def save(**fields):
        cause = {"title": "Friday net", "cause": "technical", "note": "We are short of time."}
        return save_settings(host_client, session, **cause, **fields)

    session = radio(host, locked=False)
    act(host_client, session, "format", lives=9)
    save(**{"options-playoff_lives": 5})
    save()
    roster.lock(session, host)
    with unchanged(session):
        assert_refused(save(**{"options-lives": 1}), "number of lives cannot change")
        assert_refused(save(**{"options-playoff_lives": 1}), "number of lives cannot change")
        act(host_client, session, "format", lives=1)
    assert fresh(session).options == session.options | {"lives": 9, "playoff_lives": 5}


def test_a_session_stored_without_lives_is_an_official_game(host, host_client):
    session = radio(host)
    Session.objects.update(options={"playoff": True})
    with unchanged(session):
        assert save_settings(host_client, session, title="Friday net").status_code == 302
    act(host_client, session, "call", coordinate="E4")
    assert [record_of(session)[key] for key in ("lives", "version", "calls")] == [17, 1, ["E4"]]


def test_the_forecast_is_in_minutes_at_the_pace_asked(host_client):
    def minutes(**asked):
        page = host_client.get("/radio/lengths/", {"crowd": 80, **asked}, headers=HTMX)
        return [int(found) for found in re.findall(r"(\d+) minutes", page.text)]

    assert minutes(pace=60)[2:] == pytest.approx([71.9, 49.5, 20], abs=1)
    assert minutes(playoff_lives=17)[0] == pytest.approx(53, abs=2)
    assert minutes(playoff="false")[0] == 33 < minutes(playoff_lives=1)[0] < 37
    assert "9000" in host_client.get("/radio/lengths/", {"crowd": 9001}).text


def test_a_short_game_takes_only_draws_and_repeats_them_after_an_undo(host, host_client):
    session = crowd(host, 20, options={"lives": 5})
    proposed = hidden_fields(look(host_client, session, "call", HTMX, draw="1"))
    with unchanged(session):
        for fields in ({"coordinate": "E4"}, proposed, {**proposed, "draw": 1}):
            assert_refused(act(host_client, session, "call", **fields), "drawn at random")
        assert_refused(make_move(host_client, session, "call", recommended=1), "caller is off")
    assert "data-heat" not in look(host_client, session, "recommendation", HTMX).text
    for _ in range(2):
        make_move(host_client, session, "call", draw=1)
        assert record_of(session)["calls"] == [proposed["coordinate"]]
        make_move(host_client, session, "undo")


def test_a_draw_that_is_sent_twice_makes_one_call(host, host_client):
    session = crowd(host, 5)
    act(host_client, session, "call", draw=1, move=0)
    with unchanged(session):
        assert_refused(act(host_client, session, "call", draw=1, move=0), "just been made call 1")
        answer = act(host_client, session, "call", HTMX, draw=1, move=0)
    assert (answer.status_code, 'data-move="1"' in answer.text) == (422, True)


def test_until_the_close_a_review_shows_only_the_calls_that_hit(admin_client, host, host_client):
    session = draw(crowd(host, 5, options={"lives": 5}))
    entry = session.entries.get(pk=Position(session).unverified[0])
    hits = set(record_of(session)["calls"]) & cells_of(session, entry.name)
    pages = [
        look(host_client, session, f"fleets/{entry.seed}"),
        admin_client.get(f"/admin/calls/unverifiedfleet/{entry.pk}/change/"),
    ]
    record = verify_claim(session, host, entry.name).elimination
    pages.append(admin_client.get(f"/admin/calls/elimination/{record.pk}/change/"))
    for page in pages:
        assert set(re.findall(r'data-cell="(\w+)" data-shot', page.text)) == hits
        assert not re.search('data-ship|class="hull"', page.text)
    lifecycle.close(session, host)
    assert visit(Client(), session, f"fleets/{entry.seed}").text.count("data-ship=") == 17


def test_a_playoff_has_its_own_lives_and_a_rematch_has_the_first_games(host, host_client):
    session = sink_together(
        overlapping_radio(host, options={"playoff_lives": 1}), "Ada", "Ben", "Cy"
    )
    act(host_client, session, "playoff")
    playoff = fresh(session).next_session()
    assert record_of(playoff)["lives"] == 1
    assert "Each fleet has 1 life." in words_of(host_client.get(playoff.dashboard_url))
    act(host_client, draw(playoff), "rematch")
    assert record_of(fresh(playoff).next_session())["lives"] == 17


def test_the_time_left_follows_the_pace_so_far(host, host_client, monkeypatch):
    session, start = crowd(host, 20, options={"lives": 9}), timezone.now()
    assert "About 22 minutes left, at 20 s a call." in host_client.get(session.dashboard_url).text
    for minute in (0, 1, 2, 30, 31):
        moment = start + timedelta(minutes=minute)
        monkeypatch.setattr("django.utils.timezone.datetime", _frozen_at(moment))
        draw(session, 1)
    page = host_client.get(session.dashboard_url).text
    assert "31 minutes used." in page
    left = re.search(r"About (\d+) minutes left, at 60 s a call", page)
    assert int(left[1]) == pytest.approx(60, abs=4)


def test_a_restart_begins_at_the_pace_of_the_game_before_it(host, host_client, monkeypatch):
    session, start = crowd(host, 5), timezone.now()
    for seconds in (0, 45):
        moment = start + timedelta(seconds=seconds)
        monkeypatch.setattr("django.utils.timezone.datetime", _frozen_at(moment))
        draw(session, 1)
    restart = lifecycle.restart(session, host, "A storm.")
    roster.lock(restart, host)
    assert "at 45 s a call" in host_client.get(restart.dashboard_url).text


@pytest.mark.parametrize(
    ("players", "options", "minutes"),
    [
        (80, {"playoff_lives": 17}, [pytest.approx(21, abs=3)]),
        (80, {"playoff_lives": 1}, [pytest.approx(3, abs=1)]),
        (80, {"playoff": False}, []),
        (80, {"lives": 5}, []),
        (5, {}, []),
    ],
)
def test_the_time_left_warns_of_a_likely_playoff(host, host_client, players, options, minutes):
    page = host_client.get(crowd(host, players, options=options).dashboard_url).text
    assert list(map(int, re.findall(r"playoff is likely, and adds about (\d+)", page))) == minutes


def test_long_names_do_not_swell_an_update(host):
    rng, session = random.Random(0), radio(host, (), locked=False, options={"lives": 5})
    names = ["".join(chr(rng.randint(0x4E00, 0x9FA5)) for _ in range(40)) for _ in range(60)]
    roster.add_players(session, host, names)
    roster.lock(session, host)
    post_notice(session, host, "".join(rng.choices(string.ascii_lowercase + " ", k=280)))
    sizes = []
    while not draw(session, 1).outcome():
        sizes.append(len(gzip.compress(visit(Client(), session, "live").content)))
    assert max(sizes) < 2000


def _frozen_at(moment):
    return type("Frozen", (type(moment),), {"now": staticmethod(lambda tz: moment)})


def test_the_exits_of_many_sessions_take_the_queries_of_one(host):
    sessions = [draw(crowd(host, 6, key, options={"lives": 1})) for key in range(4)]
    lifecycle.close(sessions[0], host)
    sessions, exits = [fresh(session) for session in sessions], RadioGame().exits
    assert count_queries(lambda: exits(sessions)) == count_queries(lambda: exits(sessions[-1:]))
    assert exits(sessions) == {
        entry: (call,)
        for session in sessions
        for entry, call in Position(session).results.eliminated().items()
    }


@pytest.mark.parametrize("players", [400, pytest.param(9000, marks=pytest.mark.slow)])
def test_a_crowd_costs_no_more_queries_and_few_more_bytes(host, host_client, players):
    def costs(session):
        draw(session, 1)
        call = count_queries(lambda: make_move(host_client, session, "call", HTMX, draw=1))
        return call, count_queries(lambda: feed_state(session))

    small, large = (crowd(host, size, options={"lives": 1}) for size in (40, players))
    assert costs(large) == costs(small)
    while not large.outcome():
        assert len(gzip.compress(visit(Client(), draw(large, 4), "live").content)) < 2000
