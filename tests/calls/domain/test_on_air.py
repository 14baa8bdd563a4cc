"""The dashboard's "Say now" is true of the game as it stands."""

import re
from itertools import cycle
from random import Random
from statistics import mean

import pytest
from django.utils import translation

from calls.domain import on_air
from calls.domain.aims import set_aim
from calls.domain.calling import undo_call
from calls.domain.position import Position
from calls.rules.calls import CELLS
from sessions_app.domain import lifecycle, roster
from tests.support.games import fresh
from tests.support.radio import (
    call_all,
    crowd,
    disqualify,
    draw,
    overlapping_radio,
    radio,
    reinstate,
    sink,
    sink_together,
)

pytestmark = pytest.mark.django_db


def say_now(session):
    said = on_air.say_now(Position(fresh(session)), session.outcome(), session.next_session())
    return " ".join(filter(None, [said.words, said.remark]))


def test_a_stop_and_a_resumption_are_not_the_last_call_again(host):
    session = call_all(radio(host), ["E4"])
    assert say_now(session) == "Call 1: Echo Four. 3 left."
    lifecycle.pause(session, host, "Static.")
    assert say_now(session) == "Calls are stopped. Static. Stand by."
    lifecycle.resume(session, host)
    assert say_now(session) == "Calls are resumed. The last call is now call 1, Echo Four."
    undo_call(session, host)
    assert say_now(session).startswith("Correction.")


def test_what_happens_during_a_stop_is_said_and_calls_stay_stopped(host):
    session = call_all(radio(host), ["E4", "E5"])
    lifecycle.pause(session, host, "Priority traffic")
    stopped = "Calls are stopped. Priority traffic. Stand by."
    undo_call(session, host)
    assert say_now(session) == (
        "Correction. Call 2, Echo Five, is withdrawn. "
        f"The last call is now call 1, Echo Four. {stopped}"
    )
    assert say_now(disqualify(session, "Cy")) == f"Cy was disqualified. 2 left. {stopped}"


def test_a_resumption_before_the_first_call_is_said(host):
    session = radio(host)
    lifecycle.pause(session, host, "Static")
    lifecycle.resume(session, host)
    assert say_now(session).startswith("Calls are resumed. The roster is locked")
    assert say_now(session).endswith("Stand by for the first call.")


def test_undoing_the_final_call_says_that_the_game_is_not_over(host):
    session = sink(radio(host, ["Ada", "Ben"]), "Ada")
    undo_call(session, host)
    assert "The game is not over. Ada is afloat again. The last call" in say_now(session)
    undo_call(session, host)
    assert "over" not in say_now(session)


def test_a_game_that_was_called_off_has_no_winner(host):
    cancelled, restarted = (sink(radio(host, ["Ada", "Ben"]), "Ada") for _ in range(2))
    assert "Ben wins" in say_now(cancelled)
    lifecycle.cancel(cancelled, host, "A storm.")
    successor = lifecycle.restart(restarted, host, "A storm")
    assert say_now(cancelled) == "This game is cancelled. A storm."
    assert say_now(restarted).startswith("This game is restarted, with new fleets. A storm. The")
    roster.lock(successor, host)
    assert say_now(successor).startswith("The game was restarted. A storm. The roster is locked")
    assert "Every fleet is new" in say_now(successor)


@pytest.mark.parametrize("playoff", [True, False])
def test_a_tie_tells_listeners_to_stay_if_a_playoff_follows(host, playoff):
    session = overlapping_radio(host, ["Ada", "Ben"], options={"playoff": playoff})
    sink_together(session, "Ada", "Ben")
    assert say_now(session).endswith("Nobody is left, so stand by for the playoff.") == playoff
    lifecycle.close(session, host)
    assert "playoff" not in say_now(session)


def test_the_opening_words_give_the_lives_of_a_short_game(host):
    assert "Each fleet has 5 lives." in say_now(radio(host, options={"lives": 5}))
    assert "lives" not in say_now(radio(host))


@pytest.mark.parametrize(
    ("lives", "language"), [(17, "en"), (5, "en"), (1, "en"), (5, "es"), (5, "de")]
)
def test_a_whole_game_takes_under_fifteen_words_a_call(host, lives, language):
    session = crowd(host, 30, options={"lives": lives}, language=language)
    opening, calls = say_now(session), []
    while not session.outcome():
        session = draw(session, 1)
        calls.append(say_now(session))
    lifecycle.close(session, host)
    assert mean(len(words.split()) for words in [opening, *calls, say_now(session)]) < 15
    assert {len(re.findall(r"[.!](?: |$)", words)) for words in calls} == {2}


@pytest.mark.parametrize("language", ["en", "es", "de"])
def test_naming_the_gunners_still_takes_under_fifteen_words_a_call(host, language):
    session = crowd(host, 30, options={"lives": 5, "fire": True}, language=language)
    gunners, cells = cycle(session.entries.order_by("pk")), Random(0).sample(CELLS, len(CELLS))
    said = []
    while not session.outcome():
        set_aim(session, next(gunners), str(cells.pop()), own_ship=True)
        session = draw(session, 1)
        said.append(say_now(session))
    assert all("Station" in words.partition(".")[0] for words in said)
    assert mean(len(words.split()) for words in said) < 15


def test_the_closing_words_name_the_winner_and_no_fingerprint(host):
    session = sink(radio(host, ["Ada", "Ben"]), "Ada")
    lifecycle.close(session, host)
    assert say_now(session) == "Ben wins, with the last fleet afloat. The session is closed."


def test_a_disqualification_and_a_reinstatement_are_news_and_no_call(host):
    session = disqualify(call_all(radio(host), ["E4"]), "Cy")
    assert say_now(session) == "Cy was disqualified. 2 left."
    over = say_now(disqualify(session, "Ben"))
    assert over.startswith("Ben was disqualified. Ada")
    assert say_now(reinstate(session, "Ben")) == "Ben was reinstated. 2 left."


def test_the_words_are_in_the_sessions_language_whoever_reads_them(host):
    session = call_all(radio(host, language="es"), ["E4"])
    with translation.override("de"):
        assert "Echo cuatro" in say_now(session)
        assert "Echo cuatro" in on_air.recap(Position(session), 1)
