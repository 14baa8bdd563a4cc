"""The dashboard's "Say now" is true of the game as it stands."""

import pytest
from django.utils import translation

from calls.queries.position import Position
from calls.reports import on_air
from calls.services.calling import undo_call
from sessions_app.services import lifecycle
from tests.support.games import fresh
from tests.support.radio import call_all, disqualify, overlapping_radio, radio, sink, sink_together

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


def test_a_game_that_was_called_off_has_no_winner(host):
    cancelled, restarted = (sink(radio(host, ["Ada", "Ben"]), "Ada") for _ in range(2))
    assert "Ben wins" in say_now(cancelled)
    lifecycle.cancel(cancelled, host, "A storm.")
    successor = lifecycle.restart(restarted, host, "A storm.")
    assert say_now(cancelled) == "This game is cancelled. A storm."
    assert say_now(restarted).startswith("This game is restarted, with new fleets. A storm. The")
    assert "Every fleet is new" in say_now(fresh(successor))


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


def test_the_count_follows_a_disqualification(host):
    session = disqualify(call_all(radio(host), ["E4"]), "Cy")
    assert say_now(session).endswith(" 2 left.")
    assert say_now(disqualify(session, "Ben")).startswith("The game is over, after 1 call. Ada")


def test_the_words_are_in_the_sessions_language_whoever_reads_them(host):
    session = call_all(radio(host, language="es"), ["E4"])
    with translation.override("de"):
        assert "Echo cuatro" in say_now(session)
        assert "Echo cuatro" in on_air.recap(Position(session), 1)
