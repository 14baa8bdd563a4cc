"""The site makes the calls, and nothing that a host does races it (R24)."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from calls.domain.autopilot import set_pace
from calls.domain.calling import draw_call
from calls.domain.results import calls_sheet
from calls.records.verify import verify
from sessions_app.domain import due, lifecycle
from sessions_app.domain.due import do_due_work
from sessions_app.domain.notices import post_notice
from sessions_app.domain.record import build_record
from tests.support.due import SECOND, race_due_work, told, wait
from tests.support.games import fresh
from tests.support.radio import crowd, disqualify, draw, entry_of, reinstate
from tests.support.visits import act, assert_refused

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("still_clock")]


def flying(host, players=5, seconds=10, lives=9, **fields):
    session = crowd(host, players, options={"lives": lives}, **fields)
    set_pace(session, host, seconds)
    return fresh(session)


def test_the_time_left_follows_its_pace_at_once(host, host_client):
    session = draw(flying(host, seconds=45), 3)
    assert "at 45 s a call" in host_client.get(session.dashboard_url).text


def test_it_calls_at_its_pace_until_the_outcome(host, host_client, still_clock):
    session = crowd(host, 5, options={"lives": 5})
    assert act(host_client, session, "autopilot", seconds=10).status_code == 302
    assert wait(still_clock, session, 9) == 0
    assert wait(still_clock, session, 1) == 1
    assert wait(still_clock, session, 0) == 1
    assert f'data-countdown="{(timezone.now() + 10 * SECOND).isoformat()}"' in told(session)
    for calls in range(2, 101):
        assert wait(still_clock, session, 10) == calls
        if session.outcome():
            break
    assert wait(still_clock, session, 7200) == calls
    assert not fresh(session).is_closed
    assert "data-countdown" not in told(session)


@pytest.mark.parametrize(
    ("lives", "fields", "source"),
    [(17, {}, "recommended"), (17, {"draws": "true"}, "random"), (5, {"draws": "false"}, "random")],
)
def test_its_calls_are_those_that_the_format_allows(
    host, host_client, still_clock, lives, fields, source
):
    session = crowd(host, 3, options={"lives": lives})
    act(host_client, session, "autopilot", seconds=1, **fields)
    wait(still_clock, session, 1)
    assert [(call.source, call.by) for call in session.calls.all()] == [(source, None)]


@pytest.mark.parametrize("seconds", ["", "-1", "601", "1.5", "soon"])
def test_a_pace_out_of_range_is_refused_and_changes_nothing(host, host_client, seconds):
    session = flying(host)
    assert_refused(act(host_client, session, "autopilot", seconds=seconds), "from 1 to 600")
    assert (fresh(session).pace, session.on_autopilot) == (10, True)


def test_a_new_pace_or_a_hosts_call_starts_the_countdown_again_and_a_retry_does_not(
    host, host_client, still_clock
):
    session = flying(host)
    wait(still_clock, session, 6)
    act(host_client, session, "autopilot", seconds=10)
    assert wait(still_clock, session, 4) == 1
    wait(still_clock, session, 6)
    draw_call(session, host)
    assert wait(still_clock, session, 9) == 2
    act(host_client, session, "autopilot", seconds=30)
    assert wait(still_clock, session, 29) == 2
    assert wait(still_clock, session, 1) == 3


@pytest.mark.parametrize("action", ["undo", "restart", "cancel"])
def test_asking_pauses_it_and_everybody_is_told_why(host, host_client, still_clock, action):
    session, address = draw(flying(host), 1), f"{action}/"
    for headers in ({"Sec-Purpose": "prefetch"}, {"Sec-Fetch-Site": "cross-site"}):
        host_client.get(session.dashboard_url + address, headers=headers)
    Client().get(session.dashboard_url + address)
    assert fresh(session).on_autopilot
    host_client.get(session.dashboard_url + address)
    assert wait(still_clock, session, 60) == 1
    assert f"because a host asked to {action}" in told(session)
    assert act(host_client, session, action, move=1, reason="Misheard.").status_code == 302


def test_after_a_pause_or_a_stop_only_a_host_starts_it_again(host, host_client, still_clock):
    session = flying(host)
    act(host_client, session, "autopilot", seconds=0)
    assert "A host has paused the autopilot." in told(session)
    set_pace(session, host, 10)
    lifecycle.pause(session, host, "Static.")
    assert_refused(act(host_client, session, "autopilot", seconds=5), "Calls are stopped")
    lifecycle.resume(session, host)
    assert wait(still_clock, session, 60) == 0
    assert "because play was stopped" in told(session)
    set_pace(session, host, 10)
    assert wait(still_clock, session, 10) == 1
    assert "paused" not in told(session)


def test_a_reversed_outcome_leaves_it_paused(host, still_clock):
    session = flying(host, players=2)
    disqualify(session, "Station 0")
    reinstate(session, "Station 0")
    assert wait(still_clock, session, 60) == 0
    assert "because the game had an outcome" in told(session)


def test_it_never_catches_up_and_warns_after_an_outage(host, still_clock):
    session = flying(host, seconds=1)
    post_notice(session, host, "Welcome.")
    assert wait(still_clock, session, 121) == 1
    assert wait(still_clock, session, 0) == 1
    assert wait(still_clock, session, 122) == 1
    assert "The site was down." in told(session)
    assert wait(still_clock, session, 59) == 1
    assert wait(still_clock, session, 1) == 2
    assert fresh(session).current_notice().text == "Welcome."


def test_a_time_that_a_wrong_clock_set_counts_as_now(host, still_clock):
    session = flying(host)
    still_clock.shift(timedelta(days=7))
    do_due_work()
    still_clock.shift(timedelta(days=-7))
    assert wait(still_clock, session, 0) == 1
    assert fresh(session).due_at == timezone.now() + 10 * SECOND


def test_a_notice_and_a_claim_neither_stop_it_nor_go_stale(host, host_client, still_clock):
    session = flying(host)
    wait(still_clock, session, 10)
    assert act(host_client, session, "notice", text="Hello.").status_code == 302
    assert act(host_client, session, "verify", name="Station 1").status_code == 302
    assert wait(still_clock, session, 10) == 2


def test_a_disqualification_is_shown_again_only_if_its_effect_has_changed(
    host, host_client, still_clock
):
    def hidden_fields(page):
        return {name: page.context["form"][name].value() for name in ("move", "effect")}

    session = flying(host, players=3)
    first, second = (
        f"{session.dashboard_url}players/{entry_of(session, f'Station {n}').pk}/disqualify/"
        for n in (0, 1)
    )
    shown = {address: hidden_fields(host_client.get(address)) for address in (first, second)}
    assert wait(still_clock, session, 10) == 1
    assert host_client.post(first, shown[first] | {"reason": "Rude."}).status_code == 302
    assert fresh(session).on_autopilot
    again = host_client.post(second, shown[second] | {"reason": "Rude."})
    assert_refused(again, "This decides the game.")
    assert host_client.post(second, hidden_fields(again) | {"reason": "Rude."}).status_code == 302
    assert session.outcome().winner.name == "Station 2"


def test_its_calls_are_the_sites_wherever_they_are_shown(host, client, admin_client, still_clock):
    session = draw(flying(host), 1)
    wait(still_clock, session, 10)
    record = build_record(session)
    assert [(move["by"], move.get("by_site")) for move in record["moves"]] == [
        ("Net Control", None),
        (None, True),
    ]
    assert [line["action"] for line in record["log"] if line.get("by_site")] == ["called"]
    assert "That the site, and no host, made 1 call" in str(verify(record))
    assert [row[3] for row in calls_sheet(session)][1:] == ["Net Control", "the site"]
    assert client.get(f"/g/{session.code}/log/").text.count("· the site") == 1
    for page in ("calls/call", "sessions_app/logentry"):
        assert ">the site<" in admin_client.get(f"/admin/{page}/").text


def test_without_serve_a_page_has_its_own_session_brought_up_to_date(
    host, still_clock, monkeypatch
):
    session, other = flying(host), flying(host)
    page, address = Client(enforce_csrf_checks=True), f"/g/{session.code}/due/"
    assert page.get("/clock/").json() == {
        "now": timezone.now().timestamp() * 1000,
        "keepsTime": False,
    }
    page.post(address)
    assert session.calls.count() == 0
    still_clock.shift(10)
    with monkeypatch.context() as under_serve:
        under_serve.setattr(due.keeping_time, "is_set", lambda: True)
        page.post(address)
    assert session.calls.count() == 0
    assert [page.post(address).status_code for _ in range(2)] == [204, 204]
    assert (session.calls.count(), other.calls.count()) == (1, 0)


def test_only_the_first_page_of_a_crowd_costs_a_search_for_due_work(
    client, host, still_clock, django_assert_num_queries
):
    session = flying(host)
    session.refresh_from_db()
    address = f"/g/{session.code}/due/?revision={session.revision}"
    still_clock.shift(10)
    client.post(address)
    assert session.calls.count() == 1
    with django_assert_num_queries(1):
        assert client.post(address).status_code == 204


@pytest.mark.both_databases
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("lives", [5, 17])
def test_many_workers_make_one_call(host, still_clock, lives):
    session = flying(host, lives=lives)
    still_clock.shift(10)
    race_due_work()
    assert session.calls.count() == 1
