"""Requests that arrive together are put in order by the session's row."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.db import connection

from calls.domain import calling, claims, playoffs
from common.errors import Refused
from fleets import placement
from sessions_app.domain import handovers, joining, lifecycle, roster
from sessions_app.models import Session
from tests.support.games import device_of, fresh
from tests.support.radio import call_all, entry_of, overlapping_radio, radio, sink, sink_together
from tests.support.visits import record_of

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]


def race(*actions):
    """Run the actions at once, each on a connection of its own. Gives results and refusals."""
    start = Barrier(len(actions))

    def run(action):
        try:
            connection.ensure_connection()
            start.wait(timeout=60)
            return action()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def refusals(results):
    return [str(result) for result in results if isinstance(result, Refused)]


def joins(session, count):
    names = [f"Player {number}" for number in range(count)]
    return [partial(joining.join, session, device_of(name), name) for name in names]


def test_forty_joins_get_forty_seeds(host):
    session = radio(host, (), locked=False)
    entries = race(*joins(session, 40))
    assert refusals(entries) == []
    assert len({entry.seed for entry in entries}) == session.entries.count() == 40


def test_joins_cannot_overfill_the_roster(host):
    session = radio(host, (), locked=False, capacity=3)
    assert refusals(race(*joins(session, 8))) == ["The roster is full: it holds 3 players."] * 5
    assert session.entries.count() == 3


def test_one_name_from_several_devices_makes_one_entry(host):
    session = radio(host, (), locked=False)
    results = race(*(partial(joining.join, session, device_of(d), "Ada") for d in "abcd"))
    assert (
        refusals(results)
        == ["Ada is already on the roster. To differ, add a letter or a digit."] * 3
    )


def test_a_join_sent_twice_makes_one_entry(host):
    session = radio(host, (), locked=False)
    assert race(*joins(session, 1) * 4) == [session.entries.get()] * 4


@pytest.mark.parametrize("place", [0, 6, 12])
def test_a_join_racing_the_lock_is_in_the_fingerprint_or_refused(host, place):
    session = radio(host, ["Ada"], locked=False)
    actions = joins(session, 12)
    actions.insert(place, partial(roster.lock, session, host))
    results = race(*actions)
    assert results.pop(place) is None
    assert all("the roster is locked" in refusal for refusal in refusals(results))

    admitted = [entry_of(session, "Ada"), *(r for r in results if not isinstance(r, Refused))]
    key = bytes(session.game_key)
    lines = [
        (entry.seed, placement.commitment(placement.fleet_key(key, entry.seed)), entry.name)
        for entry in admitted
    ]
    assert fresh(session).fingerprint == placement.fingerprint(session.code, lines)
    assert set(session.entries.all()) == set(admitted)


@pytest.mark.parametrize("cells", [["E4", "E4"], ["E4", "J10"]])
def test_two_calls_from_one_screen_state_make_one(host, cells):
    session = radio(host)
    results = race(*(partial(calling.make_call, session, host, cell, "0") for cell in cells))
    [made], [refusal] = record_of(session)["calls"], refusals(results)
    assert made in refusal
    assert "call 1" in refusal


def test_calls_that_name_no_screen_state_are_numbered_in_turn(host):
    session = radio(host)
    after = race(*(partial(calling.make_call, session, host, f"A{n}") for n in range(1, 7)))
    assert sorted(len(position.history.called) for position in after) == [1, 2, 3, 4, 5, 6]
    assert sorted(session.calls.values_list("number", flat=True)) == [1, 2, 3, 4, 5, 6]


def test_two_undos_from_one_screen_state_make_one(host):
    session = call_all(radio(host), ["A1", "A2", "A3"])
    results = race(*[partial(calling.undo_call, session, host, "3")] * 2)
    assert refusals(results) == [
        "Nothing more was undone, because call 3, A3, has just been undone."
    ]
    assert record_of(session)["calls"] == ["A1", "A2"]


def test_a_call_and_an_undo_from_one_screen_state_make_one_move(host):
    session = call_all(radio(host), ["A1"])
    race(
        partial(calling.undo_call, session, host, "1"),
        partial(calling.make_call, session, host, "A2", "1"),
    )
    assert [move["move"] for move in record_of(session)["moves"]] == [1, 2]


def test_two_verifications_make_one_record(host):
    session = sink(radio(host), "Ada")
    findings = race(*[partial(claims.verify_claim, session, host, "Ada")] * 2)
    assert [finding.elimination for finding in findings] == [session.eliminations.get()] * 2


def test_a_verification_racing_an_undo_leaves_nobody_verified(host):
    session = sink(radio(host), "Ada")
    race(
        partial(claims.verify_claim, session, host, "Ada"),
        partial(calling.undo_call, session, host),
    )
    assert not session.eliminations.in_force().exists()
    assert session.eliminations.count() + session.afloat_checks.count() == 1


def test_an_undo_racing_the_close_never_leaves_a_closed_game_without_its_outcome(host):
    session = sink(radio(host, ["Ada", "Ben"]), "Ada")
    results = race(
        partial(lifecycle.close, session, host), partial(calling.undo_call, session, host)
    )
    assert len(refusals(results)) == 1
    assert fresh(session).is_closed == bool(session.outcome())


def test_a_playoff_racing_a_rematch_makes_one_successor(host):
    session = sink_together(overlapping_radio(host, ["Ada", "Ben"]), "Ada", "Ben")
    results = race(
        partial(playoffs.start_playoff, session, host), partial(lifecycle.rematch, session, host)
    )
    successor = Session.objects.exclude(pk=session.pk).get()
    assert refusals(results) == [
        f"This session has already been followed by game {successor.code}."
    ]


def test_a_private_link_opened_on_two_devices_seats_one(host):
    session = radio(host, (), locked=False)
    [entry] = roster.add_players(session, host, ["Ada"])
    token = entry.seat.links.get().token
    results = race(*(partial(handovers.redeem_link, device_of(d), token) for d in "ab"))
    assert len(refusals(results)) == entry.seat.holds.count() == 1


def test_a_record_shows_one_moment_and_holds_no_call_up(host, monkeypatch):
    session = radio(host, ["Ada", "Ben"])
    next_session, cells = Session.next_session, iter(["A1", "A2"])

    def call_meanwhile(self):
        race(partial(calling.make_call, session, host, next(cells)))
        return next_session(self)

    monkeypatch.setattr(Session, "next_session", call_meanwhile)
    assert record_of(session)["calls"] == []
    assert record_of(session)["calls"] == ["A1"]
