"""Several workers, slow destinations, and the cost of having nothing to do."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
from django.db import connection

from outbox.domain import leases
from outbox.domain.dispatcher import Dispatcher, destinations_with_work, tick
from outbox.domain.sending import work_on
from outbox.models import Destination
from sessions_app.domain import lifecycle
from sessions_app.domain.notices import post_notice
from tests.outbox.support import add, assert_in_order, deliver, states
from tests.support.games import fresh
from tests.support.radio import radio
from tests.support.scratch import rolled_back
from tests.support.server import wait_until

with_threads = pytest.mark.django_db(transaction=True)


@pytest.mark.django_db
def test_a_killed_workers_lease_runs_out_within_a_minute(host, discord, clock):
    destination = add(radio(host), discord)
    dead = leases.take(destination.pk)
    assert (deliver(), work_on(destination.pk)) == (0, 0)
    clock.shift(31)
    assert deliver() == 1
    with pytest.raises(leases.LeaseLost):
        dead.renew()


@pytest.mark.django_db
def test_a_lease_from_a_clock_that_was_ahead_counts_for_nothing(host, discord, clock):
    destination = add(radio(host), discord)
    clock.shift(timedelta(days=1))
    leases.take(destination.pk)
    clock.shift(timedelta(days=-1))
    assert deliver() == 1


@pytest.mark.django_db
def test_an_idle_site_only_reads_and_no_more_for_more_destinations(
    host, discord, django_assert_num_queries
):
    with django_assert_num_queries(1):
        assert destinations_with_work() == []
    for _ in range(3):
        add(radio(host), discord)
        deliver()
        with django_assert_num_queries(2) as queries:
            assert destinations_with_work() == []
        assert all(query["sql"].startswith("SELECT") for query in queries.captured_queries)


@with_threads
@pytest.mark.both_databases
def test_of_several_workers_one_sends_each_message(host, discourse):
    session = radio(host)
    add(session, discourse, "changes")
    expected = [f"Number {number}" for number in range(8)]
    for text in expected:
        post_notice(session, host, text)

    def tick_and_close():
        tick()
        connection.close()

    workers = [threading.Thread(target=tick_and_close) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for each in workers:
            step(each)
    assert len(discourse.requests) == len(expected)
    assert_in_order(discourse.texts, *expected)


@with_threads
@pytest.mark.both_databases
def test_a_hanging_destination_holds_up_no_change_and_no_other(host, host_client, discord, bot):
    session, let_go, dispatcher = radio(host), threading.Event(), Dispatcher()
    bot.interruptions.append(lambda request: let_go.wait(30) and bot.serve(request))
    slow, quick = add(session, bot), add(session, discord)
    dispatcher.poll()
    wait_until(lambda: bot.requests, "the slow request")
    post_notice(session, host, "Meanwhile")
    wait_until(lambda: dispatcher.poll() or states(quick) == ["sent"] * 2, "the quick destination")
    assert host_client.post(f"{slow.get_absolute_url()}remove/").status_code == 302
    assert bot.events == []
    let_go.set()
    for thread in dispatcher._threads.values():
        thread.join()
    assert (bot.actions, list(Destination.objects.all())) == (["created"], [quick])


@with_threads
@pytest.mark.both_databases
def test_a_restart_and_a_worker_do_not_wait_for_each_other(host, discord):
    """The restart has the session and wants the destination. The worker has the destination."""
    session = radio(host)
    lease = leases.take(add(session, discord).pk)

    def restart():
        try:
            return lifecycle.restart(session, host, "A fault")
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        with lease.renewing() as destination:
            restarting = pool.submit(restart)
            wait([restarting], timeout=0.5)
            destination.deliveries.create(session=session, summary="Queued meanwhile")
        assert restarting.result() == fresh(destination).session


@pytest.mark.django_db
def test_after_a_restore_new_events_are_sent_under_new_ids(host, bot, clock):
    """Going back to a backup takes the log and the bookmarks back together, as a rollback does."""
    session = radio(host)
    add(session, bot, "changes")
    with rolled_back():
        post_notice(session, host, "Lost")
        deliver()
    clock.shift(60)
    post_notice(session, host, "New")
    deliver()
    assert [event["data"]["text"] for event in bot.events] == ["Lost", "New"]
    assert bot.events[0]["id"] != bot.events[1]["id"]
