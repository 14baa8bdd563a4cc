"""A game that runs by itself (R24)."""

from datetime import timedelta

import pytest
from django.utils import timezone

from battleship_site.backups.restoring import stop_games
from battleship_site.server import jobs
from calls.domain.calling import undo_call
from calls.domain.formats import choose_lives
from calls.domain.playoffs import start_playoff
from calls.domain.position import Position
from calls.records.verify import verify
from common.errors import Refused
from sessions_app.domain import joining, lifecycle, roster
from sessions_app.domain.announcement import announcement_text
from sessions_app.domain.record import build_record
from sessions_app.domain.settings import change_settings
from sessions_app.models import Session
from tests.support.due import race_due_work, told, wait
from tests.support.games import device_of, fresh
from tests.support.radio import (
    crowd,
    disqualify,
    draw,
    overlapping_radio,
    radio,
    reinstate,
    sink_together,
)
from tests.support.visits import assert_refused, look

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("still_clock")]

HOUR = 3600
OPTIONS = {"lives": 1, "playoff_lives": 1, "by_itself": True, "seconds": 5}


def announced(host, names=("Ada", "Ben", "Cy"), **options):
    start = timezone.now() + timedelta(hours=1)
    return radio(host, names, locked=False, starts_at=start, options=OPTIONS | options)


def play_out(clock, session):
    for _ in range(120):
        if fresh(session).outcome():
            return session
        wait(clock, session, 5)
    raise AssertionError("The game has no outcome.")


def tied(host, others=(), **fields):
    """Ada and Ben go out together. Short games all but never end so, hence the official rules."""
    session = overlapping_radio(host, ("Ada", "Ben", *others), game_key=bytes(32))
    options = OPTIONS | {"lives": 17}
    Session.objects.filter(pk=session.pk).update(options=options, **fields)
    return sink_together(fresh(session), "Ada", "Ben")


def test_it_locks_counts_down_plays_and_closes_with_no_host(host, client, still_clock):
    session = announced(host)
    assert "Runs by itself: The site locks the roster at the start" in announcement_text(
        session, ""
    )
    assert "Until the start" in told(session)
    wait(still_clock, session, HOUR - 1)
    assert not session.is_locked
    wait(still_clock, session, 1)
    assert session.is_locked
    assert wait(still_clock, session, 59) == 0
    assert wait(still_clock, session, 1) == 1
    play_out(still_clock, session)
    assert "Until the game closes" in told(session)
    wait(still_clock, session, HOUR - 1)
    assert not session.is_closed
    wait(still_clock, session, 1)
    assert (session.ending, session.due_at) == ("finished", None)

    record = build_record(session)
    verify(record)
    by_site = {line["action"] for line in record["log"] if line.get("by_site")}
    assert by_site == {"locked", "autopilot", "called", "outcome", "verified_all", "closed"}
    assert [line["by_site"] for line in record["eliminations"]] == [True, True]
    seed = record["eliminations"][0]["seed"]
    assert "Verified by the site" in client.get(f"/g/{session.code}/fleets/{seed}/").text


@pytest.mark.parametrize(
    ("names", "late", "why"),
    [(["Ada"], 0, "fewer than two players"), (["Ada", "Ben"], 601, "missed its start")],
)
def test_it_waits_for_a_host_and_says_so(host, still_clock, names, late, why):
    session = announced(host, names)
    wait(still_clock, session, HOUR + late)
    joining.join(session, device_of("Dee"), "Dee")
    wait(still_clock, session, 60)
    assert not session.is_locked
    assert why in told(session)
    roster.lock(session, host)
    assert why not in told(session)
    assert wait(still_clock, session, 60) == 1


def test_it_starts_its_own_playoff_which_runs_by_itself_too(host, still_clock):
    session = tied(host, runs_by_itself=True)
    assert "Until the playoff" in told(session)
    wait(still_clock, session, 15)
    playoff = session.next_session()
    assert wait(still_clock, playoff, 60) == 1
    wait(still_clock, play_out(still_clock, playoff), HOUR)
    assert playoff.is_closed
    assert not playoff.log.exclude(by=None).exists()


@pytest.mark.parametrize("question", ["undo", "restart", "cancel"])
def test_a_hosts_question_stops_the_countdown_to_the_playoff(
    host, host_client, still_clock, question
):
    session = tied(host, runs_by_itself=True)
    look(host_client, session, question)
    wait(still_clock, session, HOUR)
    assert not session.is_closed
    assert f"a host asked to {question}" in told(session)
    assert wait(still_clock, start_playoff(session, host), 60) == 1
    assert "a host asked" not in told(session)


def test_a_disqualification_that_ends_the_tie_is_followed_by_the_close(host, still_clock):
    session = disqualify(tied(host, runs_by_itself=True), "Ada")
    assert "Until the playoff" in told(reinstate(session, "Ada"))
    wait(still_clock, disqualify(session, "Ben"), HOUR)
    assert session.is_closed
    assert not session.next_session()


def test_disqualifying_the_winner_starts_no_playoff_and_can_be_taken_back(host, still_clock):
    session = tied(host, ["Cy"], runs_by_itself=True)
    wait(still_clock, disqualify(session, "Cy"), HOUR - 1)
    assert not session.is_closed
    assert reinstate(session, "Cy").outcome().winner.name == "Cy"


def test_no_host_can_promote_the_runners_up_of_a_disqualified_winner_either(host):
    session = disqualify(tied(host, ["Cy"]), "Cy")
    assert not Position(session).may_hold_playoff
    with pytest.raises(Refused, match="final call sank all"):
        start_playoff(session, host)


def test_the_playoff_of_a_game_that_was_handed_back_is_the_hosts_too(host, still_clock):
    playoff = start_playoff(tied(host, runs_by_itself=False), host)
    assert wait(still_clock, playoff, 60) == 0


def test_a_clock_that_jumps_a_week_ahead_and_back_costs_it_no_start(host, still_clock):
    def tick(seconds):
        still_clock.shift(seconds)
        for job in jobs.once():
            job.run()

    session, week = announced(host), 7 * 24 * HOUR
    tick(week)
    assert "missed its start" in told(session)
    tick(-week)
    tick(HOUR - 1)
    assert "Until the start" in told(session)
    assert fresh(session).log.filter(action="start_kept").count() == 1
    tick(1)
    assert wait(still_clock, session, 60) == 1


def test_it_starts_ten_minutes_late(host, still_clock):
    session = announced(host)
    wait(still_clock, session, HOUR + 600)
    assert session.on_autopilot


def test_it_keeps_to_the_announced_start_through_a_new_time_and_an_early_lock(host, still_clock):
    session = announced(host)
    change_settings(session, host, {"starts_at": session.starts_at + timedelta(hours=1)})
    roster.lock(session, host)
    assert wait(still_clock, session, HOUR) == wait(still_clock, session, HOUR) == 0
    assert wait(still_clock, session, 60) == 1


@pytest.mark.parametrize("locks_early", [False, True])
def test_a_start_that_is_put_off_after_the_lock_is_waited_for(host, still_clock, locks_early):
    """The site is counting down to the first call, or was down and has missed the start."""
    session = announced(host)
    if locks_early:
        roster.lock(session, host)
    wait(still_clock, session, HOUR + 601 * locks_early)
    later = {"starts_at": timezone.now() + timedelta(hours=1)}
    change_settings(session, host, later, cause="technical", note="The repeater is down.")
    assert wait(still_clock, session, 60) == wait(still_clock, session, HOUR - 60) == 0
    assert wait(still_clock, session, 60) == 1


def test_the_setting_can_be_taken_back_and_given_again(host, still_clock):
    session = announced(host)
    change_settings(session, host, {"options": {"by_itself": False}})
    assert (fresh(session).due_at, session.runs_by_itself) == (None, False)
    change_settings(session, host, {"options": {"by_itself": True}})
    assert fresh(session).due_at == session.starts_at


@pytest.mark.parametrize("how", ["stop", "undo", "restart", "restore"])
def test_a_host_who_steps_in_has_the_game_from_then_on(host, still_clock, how):
    session = draw(crowd(host, 9, options=OPTIONS | {"lives": 5}), 1)
    if how == "undo":
        undo_call(session, host)
    elif how == "restart":
        session = lifecycle.restart(session, host, "Static.")
        roster.lock(session, host)
    else:
        stop_games(timezone.now(), ()) if how == "restore" else lifecycle.pause(session, host, "")
        lifecycle.resume(session, host)
    calls = session.calls.count()
    assert wait(still_clock, session, 60) == calls
    assert "Runs by itself" not in announcement_text(session, "")
    wait(still_clock, draw(session), 2 * HOUR)
    assert session.outcome()
    assert not session.is_closed


def test_a_restore_keeps_it_from_starting(host, still_clock):
    session = announced(host)
    stop_games(timezone.now(), ())
    wait(still_clock, session, HOUR)
    assert not session.is_locked
    assert "waits for a host" in told(session)


def test_a_disqualification_that_decides_it_is_followed_by_the_close(host, still_clock):
    session = disqualify(crowd(host, 2, options=OPTIONS), "Station 0")
    wait(still_clock, session, HOUR)
    assert session.is_closed


def test_it_needs_a_short_game_with_no_paper_seat(host, host_client):
    form = {"title": "Friday net", "mode": "radio", "by_itself": "on", "seconds": 7}
    for address in ("/organize/new/", "/series/new/"):
        assert_refused(host_client.post(address, form), "Only a short game can run by itself.")
    host_client.post("/organize/new/", form | {"lives": 5})
    session = Session.objects.get()
    assert (session.runs_by_itself, session.options["seconds"]) == (True, 7)
    with pytest.raises(Refused, match="Only a short game"):
        choose_lives(session, host, 17)
    with pytest.raises(Refused, match="no paper seat"):
        roster.add_players(session, host, ["Ada"], paper=True)
    change_settings(session, host, {"options": {"by_itself": False}})
    roster.add_players(session, host, ["Ada"], paper=True)
    with pytest.raises(Refused, match="no paper seat"):
        change_settings(session, host, {"options": {"by_itself": True}})


@pytest.mark.both_databases
@pytest.mark.django_db(transaction=True)
def test_many_workers_start_it_once(host, still_clock):
    session = announced(host)
    still_clock.shift(HOUR)
    assert race_due_work() == [f"Game {session.code}: it started by itself."]
    assert session.log.filter(action="autopilot").count() == 1
