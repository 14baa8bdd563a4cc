"""The dashboard's "Say now" is true of the game as it stands."""

import pytest
from django.utils import translation

from calls.domain import on_air
from calls.domain.calling import undo_call
from calls.domain.position import Position
from sessions_app.domain import lifecycle, roster
from tests.support.games import fresh
from tests.support.radio import (
    call_all,
    disqualify,
    overlapping_radio,
    radio,
    reinstate,
    sink,
    sink_together,
)

pytestmark = pytest.mark.django_db


def say_now(session):
    said = on_air.say_now(Position(fresh(session)), session.outcome(), session.next_session())
    return " ".join(filter(None, [said.words, said.commentary, said.outcome]))


def test_a_stop_and_a_resumption_are_not_the_last_call_again(host):
    session = call_all(radio(host), ["E4"])
    assert say_now(session) == "Call 1: Echo Four. I say again, Echo Four. 3 left."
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
    assert say_now(session).endswith("no winner. Stand by for the playoff.") == playoff
    lifecycle.close(session, host)
    assert "playoff" not in say_now(session)


@pytest.mark.parametrize(
    ("names", "lives", "can_spare"),
    [(["Ada", "Ben"], 5, True), (["Ada"], 5, False), (["Ada", "Ben"], 17, False)],
)
def test_the_opening_words_explain_sparing_where_it_can_happen(host, names, lives, can_spare):
    assert ("spares them" in say_now(radio(host, names, options={"lives": lives}))) == can_spare


def test_a_disqualification_and_a_reinstatement_are_news_and_no_call(host):
    session = disqualify(call_all(radio(host), ["E4"]), "Cy")
    assert say_now(session) == "Cy was disqualified. 2 left."
    over = say_now(disqualify(session, "Ben"))
    assert over.startswith("Ben was disqualified. The game is over, after 1 call. Ada")
    assert say_now(reinstate(session, "Ben")) == "Ben was reinstated. 2 left."


def test_the_words_are_in_the_sessions_language_whoever_reads_them(host):
    session = call_all(radio(host, language="es"), ["E4"])
    with translation.override("de"):
        assert "Echo cuatro" in say_now(session)
        assert "Echo cuatro" in on_air.recap(Position(session), 1)
