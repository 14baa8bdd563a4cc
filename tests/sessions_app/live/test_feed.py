"""The protocol of the feed, and of the dashboards' own poll."""

import gzip

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from battleship_site.backups import restoring
from calls.domain import calling, claims
from sessions_app.domain import handovers, joining, lifecycle, notices, roster, settings
from sessions_app.live import feed
from sessions_app.live.revision import revision_raised
from tests.support.games import device_of, fresh, phone_of
from tests.support.radio import (
    call_all,
    disqualify,
    entry_of,
    overlapping_radio,
    radio,
    reinstate,
    sink,
    sink_together,
)
from tests.support.visits import HTMX, feed_state, look, visit

pytestmark = pytest.mark.django_db


def crowd(host, size, **fields):
    session = radio(host, (), locked=False, **fields)
    roster.add_players(session, host, [f"Player {number}" for number in range(size)])
    roster.lock(session, host)
    return fresh(session)


@pytest.mark.parametrize(("size", "wait"), [(80, "2000"), (300, "6000"), (9000, "10000")])
def test_a_bigger_crowd_is_told_to_poll_less_often(client, host, size, wait):
    session = radio(host)
    type(session).objects.update(crowd=size)
    assert visit(client, session, "live")["X-Poll-Wait"] == wait


def test_an_up_to_date_poll_is_one_read_and_no_body(client, host):
    session = radio(host)
    with CaptureQueriesContext(connection) as queries:
        response = visit(client, session, "live", after=session.revision)
    assert (response.status_code, response.content) == (204, b"")
    assert response["X-Revision"] == str(session.revision)
    assert int(response["X-Poll-Wait"]) > 0
    assert [query["sql"].split()[0] for query in queries] == ["SELECT"]


@pytest.mark.parametrize("after", ["", "0", "1", "9999", "-1", "soon"])
def test_any_other_poll_gets_the_whole_state(client, host, after):
    session = call_all(radio(host), ["A1", "B2", "C3"])
    calling.undo_call(session, host)
    response = visit(client, session, "live", after=after)
    assert (response.status_code, response["X-Revision"]) == (200, str(fresh(session).revision))
    assert response.content == visit(client, session, "live").content
    game = feed_state(session)["game"]
    assert (game["calls"], game["undone"], game["spoken"]) == (["A1", "B2"], "C3", "Bravo Two")


def test_everybody_gets_the_same_bytes_and_no_cookie(client, host, host_client):
    session = sink(radio(host), "Ada")
    answers = [visit(who, session, "live") for who in (client, phone_of("Ada"), host_client)]
    assert len({answer.content for answer in answers}) == 1
    for answer in answers:
        assert (not answer.cookies, answer["Vary"]) == (True, "Accept-Encoding")
    packed = visit(client, session, "live", {"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(packed.content) == answers[0].content


def test_a_revision_is_rendered_once(client, host, django_assert_num_queries):
    session = radio(host)
    visit(client, session, "live")
    with django_assert_num_queries(1):
        assert visit(client, session, "live").status_code == 200


def test_the_feed_only_answers_reads_of_a_real_game(client, host):
    assert client.get("/g/NOSUCH/live/").status_code == 404
    assert client.post(f"/g/{radio(host).code}/live/").status_code == 405


def test_its_size_does_not_grow_with_the_roster_or_the_announcement(client, host):
    small, large = crowd(host, 60), crowd(host, 400, details="Words. " * 1000)
    sizes = [len(visit(client, call_all(s, ["E4"]), "live").content) for s in (small, large)]
    assert 0 <= sizes[1] - sizes[0] <= 10  # The figures have more digits.
    assert feed_state(large)["spread"] == 1600


def test_the_revision_rises_exactly_when_a_page_would_have_to_know(client, host):
    session = radio(host, locked=False)

    def check(step, *, rises):
        before = fresh(session).revision, session.dashboard_revision
        served = visit(client, session, "live").content
        step()
        assert (fresh(session).revision > before[0]) == rises
        assert session.dashboard_revision > before[1]
        # A process that has not cached this revision must send the same as one that has.
        uncached = feed.feed_for(session.code, f"step {session.dashboard_revision}", 0).html
        assert uncached == visit(client, session, "live").text
        assert (uncached.encode() != served) == rises

    check(lambda: joining.join(session, device_of("Dee"), "Dee"), rises=False)
    check(lambda: roster.add_players(session, host, ["Eve"]), rises=False)
    check(lambda: roster.rename(session, entry_of(session, "Dee"), "Di"), rises=True)
    check(lambda: roster.remove(session, entry_of(session, "Eve"), host), rises=True)
    check(lambda: settings.change_settings(session, host, {"title": "Other"}), rises=True)
    check(lambda: settings.set_registration(session, host, is_open=False), rises=True)
    check(lambda: roster.lock(session, host), rises=True)
    check(lambda: sink(session, "Ada"), rises=True)
    check(lambda: claims.queue_claim(session, entry_of(session, "Ada")), rises=False)
    check(lambda: claims.verify_claim(session, host, "Ben"), rises=False)
    check(lambda: claims.verify_claim(session, host, "Ada"), rises=True)
    check(lambda: handovers.request_pairing(session, device_of("new"), "Ben"), rises=False)
    check(lambda: calling.undo_call(session, host), rises=True)
    check(lambda: notices.post_notice(session, host, "Tea."), rises=True)
    check(lambda: lifecycle.pause(session, host, "Tea."), rises=True)
    check(lambda: lifecycle.resume(session, host), rises=True)
    check(lambda: disqualify(session, "Cy"), rises=True)
    check(lambda: lifecycle.cancel(session, host, "Storm."), rises=True)
    check(lambda: lifecycle.rematch(session, host), rises=True)


def test_it_names_the_entries_that_changed_singly(host):
    session = sink(radio(host, ["Ada", "Ben", "Cy", "Dee"]), "Ada")
    assert feed_state(session)["changed"] == []
    start, ada, cy = session.revision, entry_of(session, "Ada").pk, entry_of(session, "Cy").pk
    claims.verify_claim(session, host, "Ada")
    disqualify(session, "Cy")
    calling.undo_call(session, host)
    state = feed_state(session)
    assert state["changed"] == [[start + 1, ada], [start + 2, cy], [start + 3, ada]]
    assert state["allChanged"] == 0


def test_a_phone_that_missed_too_many_changes_can_tell(host):
    session = radio(host)
    start = session.revision
    for _ in range(10):
        reinstate(disqualify(session, "Cy"), "Cy")
    state = feed_state(session)
    listed = [revision for revision, _ in state["changed"]]
    assert start < state["allChanged"]
    assert listed == list(range(state["allChanged"] + 1, state["revision"] + 1))


def test_an_undo_that_reverses_more_records_than_fit_tells_every_phone(host):
    names = [f"Player {number}" for number in range(17)]
    session = sink_together(overlapping_radio(host, names), *names)
    for name in names:
        claims.verify_claim(session, host, name)
    calling.undo_call(session, host)
    state = feed_state(session)
    assert state["allChanged"] == state["revision"]


def test_a_restore_and_a_new_release_each_change_the_epoch(client, host, settings):
    session = radio(host)

    def epoch():
        response = visit(client, session, "live", after=session.revision)
        assert response.status_code == 204
        return response["X-Epoch"]

    first = epoch()
    assert feed_state(session)["epoch"] == first
    restoring.stop_games(timezone.now(), revealed=())
    session.refresh_from_db()
    assert feed_state(session)["epoch"] == epoch() != first
    restored = epoch()
    settings.RELEASE = "next"
    assert epoch() != restored


def test_waiters_are_told_only_after_the_commit(host, django_capture_on_commit_callbacks):
    session, heard = radio(host), []

    def listen(code, revision, **kwargs):
        heard.append((code, revision))

    revision_raised.connect(listen)
    try:
        with django_capture_on_commit_callbacks(execute=True):
            claims.queue_claim(session, entry_of(session, "Ada"))
            calling.make_call(session, host, "E4")
            assert heard == []
    finally:
        revision_raised.disconnect(listen)
    assert heard == [(session.code, fresh(session).revision)]


def test_a_dashboard_hears_of_joins_and_loads_afresh_at_the_lock(client, host, host_client):
    session = radio(host, locked=False)
    seen = {"after": session.dashboard_revision, "layout": session.dashboard_layout}
    assert look(host_client, session, "live", HTMX, **seen).status_code == 204
    joining.join(session, device_of("Dee"), "Dee")
    update = look(host_client, session, "live", HTMX, **seen)
    assert ("Dee" in update.text, int(update["X-Revision"])) == (True, seen["after"] + 1)
    roster.lock(session, host)
    assert look(host_client, session, "live", HTMX, **seen)["HX-Refresh"] == "true"
    assert look(client, session, "live", HTMX)["HX-Redirect"].startswith("/accounts/login/")
