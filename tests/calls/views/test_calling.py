"""Calls, undos and advice, through the dashboard's forms."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from calls.caller import FleetReport, recommend
from calls.domain import aims, claims
from calls.domain.calling import draw_call
from calls.domain.fleets import fleet_of
from calls.domain.history import read_history
from fleets.coordinates import parse_coordinate
from sessions_app.domain import lifecycle, roster
from tests.support.games import fresh, phone_of
from tests.support.radio import call_all, cells_of, crowd, disqualify, radio, sink
from tests.support.visits import (
    HTMX,
    act,
    assert_refused,
    count_queries,
    hidden_fields,
    look,
    make_move,
    record_of,
    unchanged,
    words_of,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def session(host):
    return radio(host)


def sources(session):
    return [call.source for call in read_history(session).calls]


def test_a_preview_gives_the_words_and_only_its_form_calls(host_client, session):
    with unchanged(session):
        preview = look(host_client, session, "call", HTMX, coordinate="echo fower")
    assert "Call 1: Echo Four." in words_of(preview)

    assert act(host_client, session, "call", **hidden_fields(preview)).url == session.dashboard_url
    assert (record_of(session)["calls"], sources(session)) == (["E4"], ["chosen"])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("a1", "A1 has been called already: it is call 1."), ("K4", "K"), ("E11", "11"), ("", "E4")],
)
def test_a_bad_call_names_its_cause_and_keeps_what_was_typed(host_client, session, typed, cause):
    call_all(session, ["A1"])
    with unchanged(session):
        response = act(host_client, session, "call", coordinate=typed)
    assert_refused(response, cause, typed)
    assert cause in str(response.context["error"])


def test_no_call_before_the_lock_while_stopped_or_after_the_outcome(host, host_client, session):
    lifecycle.pause(session, host, "Static.")
    solo = sink(radio(host, ["Ada"]), "Ada")
    water = next(f"A{n}" for n in range(1, 11) if f"A{n}" not in record_of(solo)["calls"])
    for game, cause in [
        (radio(host, locked=False), "Lock the roster first."),
        (session, "Calls are stopped."),
        (solo, "The game is over."),
    ]:
        with unchanged(game):
            assert_refused(act(host_client, game, "call", coordinate=water), cause)


def test_a_form_sent_twice_makes_one_move(host_client, session):
    call_all(session, ["A1", "B2"])
    undo = hidden_fields(look(host_client, session, "undo", HTMX))
    act(host_client, session, "undo", **undo)
    with unchanged(session):
        assert_refused(act(host_client, session, "undo", **undo), "B2, has just been undone")
    assert record_of(session)["calls"] == ["A1"]


@pytest.mark.parametrize(
    ("action", "fields"), [("undo", {}), ("call", {"draw": 1}), ("call", {"recommended": 1})]
)
def test_a_move_that_names_no_cell_needs_its_forms_hidden_fields(
    host_client, session, action, fields
):
    call_all(session, ["A1", "B2"])
    with unchanged(session):
        assert_refused(act(host_client, session, action, **fields), "lacks the hidden fields")
    move = hidden_fields(host_client.get(session.dashboard_url))["move"]
    assert act(host_client, session, action, move=move, **fields).status_code == 302
    with unchanged(session):
        assert_refused(act(host_client, session, action, move=move, **fields), "has just been")


def test_a_correction_says_who_is_afloat_again(host, host_client):
    session = sink(radio(host, ["Ada", "Ben"]), "Ada")
    calls = len(record_of(session)["calls"])
    words = words_of(make_move(host_client, session, "undo", HTMX))
    assert f"Correction. Call {calls}, " in words
    assert f"Ada is afloat again. The last call is now call {calls - 1}, " in words
    assert record_of(session)["outcome"] is None


def test_a_recap(host_client, session):
    call_all(session, ["A1", "B2", "J10"])
    recap = words_of(look(host_client, session, "recap", HTMX, **{"from": "2"}))
    assert "Recap from call 2. Call 2: Bravo Two. Call 3: Juliett" in recap
    assert_refused(look(host_client, session, "recap", **{"from": "4"}), "from 1 to 3")


def test_a_draw_cannot_be_rolled_again(host_client, session):
    def draw():
        return hidden_fields(look(host_client, session, "call", HTMX, draw="1"))

    first = draw()
    act(host_client, session, "call", **first)
    assert sources(session) == ["random"]
    assert draw()["coordinate"] != first["coordinate"]
    make_move(host_client, session, "undo")
    assert draw()["coordinate"] == first["coordinate"]


def test_a_chosen_call_cannot_pass_for_a_recommended_one(host_client, session):
    advice = hidden_fields(look(host_client, session, "recommendation", HTMX))
    act(host_client, session, "call", **advice | {"coordinate": "A1"})
    advice = hidden_fields(look(host_client, session, "recommendation", HTMX))
    act(host_client, session, "call", **advice)
    assert sources(session) == ["chosen", "recommended"]


def test_anyone_can_check_a_recommendation_from_the_results(host_client, session):
    call_all(session, sorted(cells_of(session, "Ada"))[:12])
    disqualify(session, "Cy")
    called = [parse_coordinate(cell) for cell in record_of(session)["calls"]]
    reports = []
    for entry in session.entries.exclude(name="Cy"):
        fleet = fleet_of(session, entry)
        wrecks = [ship for ship in fleet.ships if set(ship.cells) <= set(called)]
        sunk = {ship.name: max(ship.cells, key=called.index) for ship in wrecks}
        reports.append(FleetReport(frozenset(fleet.cells.intersection(called)), sunk))

    expected = recommend(called, reports, tiebreak=bytes.fromhex(session.fingerprint))

    shown = hidden_fields(look(host_client, session, "recommendation", HTMX))
    assert shown["coordinate"] == str(expected.coordinate)


def test_no_heat_map_of_one_fleet_or_after_the_outcome(host, host_client):
    def heat(session):
        return re.findall(r'data-heat="(\d+)"', look(host_client, session, "recommendation").text)

    pair = radio(host, ["Ada", "Ben"])
    assert [len(levels) for levels in heat(pair)] == [100]
    assert heat(radio(host, ["Ada"])) == heat(sink(pair, "Ada")) == []


@pytest.mark.parametrize("fleets", [9, 500])
@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ({}, {"coordinate": "B2"}),
        ({}, {"recommended": 1}),
        ({"lives": 1}, {"draw": 1}),
        ({"lives": 1, "fire": True}, {"draw": 1}),
    ],
    ids=["chosen", "recommended", "drawn", "fired"],
)
def test_a_call_from_the_dashboard_takes_twelve_queries(
    host, client, django_user_model, django_capture_on_commit_callbacks, fleets, options, fields
):
    """The whole POST with its answer, from a co-host, whom it takes a query more to let in."""
    session = crowd(host, fleets, options=options)
    session.cohosts.add(cohost := django_user_model.objects.create(username="cohost"))
    client.force_login(cohost)
    with django_capture_on_commit_callbacks(execute=True):
        position = draw_call(session, host)
    claims.queue_claim(session, entry := session.entries.first())
    if options.get("fire"):
        aims.set_aim(session, entry, "B2", own_ship=True)
    with CaptureQueriesContext(connection) as captured:
        answer = act(client, session, "call", HTMX, move=position.history.move, **fields)
    # Opening a transaction is no query.
    queries = [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]
    assert len(queries) <= 12, "\n".join(queries)
    assert 'data-move="2"' in answer.text
    assert ": says sunk" in answer.text


def test_a_crowd_takes_no_more_queries_than_three_fleets(host, host_client):
    def queries(session):
        call_all(session, ["A1"])
        host_client.get(session.dashboard_url)
        return [
            count_queries(lambda: act(host_client, session, "call", HTMX, coordinate="B2")),
            count_queries(lambda: make_move(host_client, session, "undo", HTMX)),
            count_queries(lambda: host_client.get(session.dashboard_url)),
            count_queries(lambda: phone_of("Ada").get(session.board_url)),
        ]

    large = radio(host, locked=False)
    roster.add_players(large, host, [f"Station {number}" for number in range(500)])
    roster.lock(large, host)
    assert queries(fresh(large)) == queries(radio(host))
