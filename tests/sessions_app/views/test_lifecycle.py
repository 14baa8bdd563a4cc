"""Stopping, ending and following a session (R14)."""

import pytest

from accounts.models import User
from calls.domain.claims import verify_claim
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.creation import create_practice
from tests.support.games import fresh, phone_of
from tests.support.radio import call_all, cells_of, disqualify, entry_of, radio, sink
from tests.support.visits import (
    act,
    assert_refused,
    feed_state,
    followed_by,
    hidden_fields,
    look,
    make_move,
    owner_of,
    record_of,
    send,
    unchanged,
    visit,
)

pytestmark = pytest.mark.django_db

WHY = {"reason": "Interference."}


@pytest.fixture
def won(host):
    """Ben has won."""
    return sink(radio(host, ["Ada", "Ben"]), "Ada")


def seats_of(session):
    return list(session.entries.values_list("name", "seed", "seat"))


def test_stopping_holds_calls_until_they_are_resumed(client, host, host_client):
    session = call_all(radio(host), ["A1", "A2"])
    assert_refused(act(host_client, session, "pause"), "required")
    act(host_client, session, "pause", **WHY)
    assert "Interference." in visit(client, session, "live").text
    with unchanged(session):
        assert_refused(act(host_client, session, "pause", **WHY), "already stopped", WHY["reason"])
        assert_refused(
            act(host_client, session, "call", coordinate="E4"), "Calls are stopped.", "E4"
        )
    assert make_move(host_client, session, "undo").status_code == 302

    act(host_client, session, "resume", reason="All clear.")
    with unchanged(session):
        assert_refused(act(host_client, session, "resume"), "Play is not stopped.")
    act(host_client, session, "call", coordinate="E4")
    record = record_of(session)
    assert record["calls"] == ["A1", "E4"]
    assert {"Play was stopped. Interference.", "Play was resumed. All clear."} <= {
        line["text"] for line in record["log"]
    }


@pytest.mark.parametrize("action", ["cancel", "restart", "rematch"])
def test_a_form_that_names_no_move_changes_nothing(host, host_client, action):
    session = radio(host)
    with unchanged(session):
        assert_refused(act(host_client, session, action, move="", **WHY), "lacks the hidden fields")


def test_a_stop_is_never_refused_as_stale(host, host_client):
    session = radio(host)
    shown = hidden_fields(look(host_client, session, "pause"))
    call_all(session, ["E4"])
    act(host_client, session, "pause", **shown, **WHY)
    assert fresh(session).is_paused


def test_there_is_nothing_to_stop_before_the_lock(host, host_client):
    session = radio(host, locked=False)
    with unchanged(session):
        assert_refused(act(host_client, session, "pause", **WHY), "Lock the roster first.")


@pytest.mark.parametrize("action", ["close", "rematch"])
def test_a_game_without_an_outcome_cannot_be_closed(host, host_client, action):
    session = radio(host)
    with unchanged(session):
        assert_refused(act(host_client, session, action), "The game has no outcome yet.")


@pytest.mark.parametrize(
    ("action", "ending"),
    [
        ("close", "finished"),
        ("cancel", "cancelled"),
        ("restart", "restarted"),
        ("rematch", "finished"),
    ],
)
def test_every_ending_asks_first_keeps_the_record_and_happens_once(
    host, host_client, won, action, ending
):
    verify_claim(won, host, "Ada")
    before = record_of(won)
    with unchanged(won):
        shown = hidden_fields(look(host_client, won, action))
    first = act(host_client, won, action, **shown, **WHY)
    after = record_of(won)
    assert (after["stage"], after["ending"]) == ("closed", ending)
    for part in ("fingerprint", "calls", "moves", "eliminations", "outcome", "outcome_history"):
        assert after[part] == before[part]
    with unchanged(won):
        assert act(host_client, won, action, **shown, **WHY).url == first.url


@pytest.mark.parametrize("action", ["close", "cancel", "restart", "rematch"])
@pytest.mark.parametrize("meanwhile", ["an undo and a call", "a disqualification"])
def test_an_ending_confirmed_on_a_stale_screen_asks_again(host_client, won, action, meanwhile):
    shown = hidden_fields(look(host_client, won, action))
    if meanwhile == "a disqualification":
        disqualify(won, "Ben")
    else:
        make_move(host_client, won, "undo")
        sink(won, "Ada")
    with unchanged(won):
        response = act(host_client, won, action, **shown, **WHY)
    assert_refused(response, "The game has moved on")
    assert act(host_client, won, action, **hidden_fields(response), **WHY).status_code == 302


def test_after_the_close_nothing_changes(host, host_client, won):
    lifecycle.close(won, host)
    ada = entry_of(won, "Ada").pk
    attempts = {
        "call": {"coordinate": "E4"},
        "undo": {"move": "1"},
        "verify": {"name": "Ada"},
        "pause": WHY,
        "cancel": WHY,
        "restart": WHY,
        "notice": {"text": "Hello."},
        "settings": {
            "title": "Other",
            "time_zone": "UTC",
            "language": "en",
            "cause": "fraud",
            "note": "Sorry.",
        },
        f"players/{ada}/disqualify": WHY,
    }
    with unchanged(won):
        for action, fields in attempts.items():
            assert_refused(act(host_client, won, action, **fields), "This session is closed")
        assert_refused(look(host_client, won, "undo"), "This session is closed")
        assert_refused(send(phone_of("Ada"), won, "claim"), "This session is closed")


def test_a_session_can_be_cancelled_before_the_lock_with_a_reason(client, host, host_client):
    session = radio(host, locked=False)
    with unchanged(session):
        assert_refused(act(host_client, session, "cancel", reason=" "), "required")
    act(host_client, session, "cancel", reason="Storm.")
    assert "This session was cancelled.</strong> Storm." in visit(client, session, "live").text
    with unchanged(session):
        assert_refused(act(host_client, session, "lock"), "This session is closed")
        assert_refused(send(phone_of("Ada"), session, "publish"), "ended before the lock")


@pytest.mark.both_databases
@pytest.mark.parametrize("reopen", [False, True])
def test_a_restart_carries_all_but_the_disqualified_to_new_fleets(
    client, host, host_client, reopen
):
    cohost = User.objects.create_user("cora")
    session = disqualify(sink(radio(host, prize="A mug", cohosts=[cohost]), "Ada"), "Cy")
    client.force_login(cohost)
    response = act(client, session, "restart", **WHY, reopen=str(reopen))
    successor = fresh(session).next_session()
    assert response.url == successor.dashboard_url
    assert (successor.organizer, successor.prize, successor.sealed) == (host, "A mug", True)
    assert successor.is_hosted_by(cohost)
    assert seats_of(successor) == seats_of(session)[:2]
    assert cells_of(successor, "Ada") != cells_of(session, "Ada")
    assert record_of(successor)["calls"] == []

    assert feed_state(session)["successor"] == {"code": successor.code, "origin": "restart"}
    assert owner_of(visit(phone_of("Ada"), successor, "board")) == "Ada"
    assert visit(phone_of("Cy"), successor, "board").url == successor.get_absolute_url()
    latecomer = send(phone_of("Dee"), successor, "join", name="Dee")
    assert latecomer.status_code == (302 if reopen else 422)


def test_a_rematch_is_offered_and_those_who_join_keep_their_seats(host, host_client, won):
    lifecycle.close(won, host)
    act(host_client, won, "rematch")
    rematch = fresh(won).next_session()
    assert (rematch.origin, seats_of(rematch)) == ("rematch", [])
    assert feed_state(won)["successor"]["origin"] == "rematch"
    assert rematch.get_absolute_url() in visit(phone_of("Ada"), won, "board").text
    send(phone_of("Ada"), rematch, "join", name="Ada")
    assert entry_of(rematch, "Ada").seat == entry_of(won, "Ada").seat

    send(phone_of("Ada"), rematch, "withdraw")
    assert visit(phone_of("Ada"), won, "board").status_code == 200


def test_a_practice_rematch_brings_its_computers(host):
    practice = create_practice(host, "radio")
    lifecycle.cancel(practice, host, "Again.")
    rematch = lifecycle.rematch(practice, host)
    assert (rematch.practice, rematch.listed) == (True, False)
    assert seats_of(rematch) == seats_of(practice)


def test_a_board_stays_behind_only_when_opened_to_look_back(host):
    def follows(session):
        return followed_by(visit(phone_of("Ada"), session, "board", stay=""))

    session = radio(host)
    assert follows(session) == f"{session.board_url}?seat={session.entries.first().seat_id}"
    lifecycle.restart(session, host, "Interference.")
    assert follows(session) == ""


def test_two_players_on_one_device_each_follow_to_their_own_board(host):
    session, phone = radio(host, ["Ada"], locked=False, shared_devices=True), phone_of("Ada")
    second_board = send(phone, session, "join", name="Kid", second_player="true").url
    follow = followed_by(phone.get(second_board))
    roster.lock(session, host)
    successor = lifecycle.restart(session, host, "Interference.")
    board = phone.get(follow.replace(session.code, successor.code), follow=True)
    assert owner_of(board) == "Kid"
    assert successor.crowd == 2
