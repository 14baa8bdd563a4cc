"""Gives each destination with work a thread of its own, so that a slow one holds up no other."""

import atexit
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from django.db import DatabaseError, connection
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from outbox.domain import leases, queueing, reminders
from outbox.domain.leases import ahead_of_clock
from outbox.domain.sending import work_on
from outbox.models import Bookmark, Delivery, Destination
from series.models import SeriesLogEntry
from sessions_app.domain.due import Appointment, site_diary

# `tick` is run every minute, and a last request may take another fifteen seconds.
_SECONDS_FOR_TICK = 30
# The server gives a process five seconds to stop.
_SECONDS_TO_FINISH = 3
_log = logging.getLogger("battleship.outbox")


class Dispatcher:
    """Each process of `battleship serve` has one, and calls `poll` every second."""

    def __init__(self) -> None:
        self._threads: dict[int, threading.Thread] = {}
        self._stopping = threading.Event()
        atexit.register(self._finish)

    def poll(self) -> None:
        self._threads = {pk: thread for pk, thread in self._threads.items() if thread.is_alive()}
        for pk in destinations_with_work():
            if pk not in self._threads and not self._stopping.is_set():
                self._threads[pk] = _start(pk, [], self._stopping.is_set)

    def _finish(self) -> None:
        """Wait for requests that are under way, so that an orderly restart repeats no message."""
        self._stopping.set()
        until = time.monotonic() + _SECONDS_TO_FINISH
        for thread in list(self._threads.values()):
            thread.join(max(until - time.monotonic(), 0))


def tick() -> list[str]:
    """Send what is waiting, for a site without `serve`. Returns a sentence for each destination."""
    sentences: list[str] = []
    until = time.monotonic() + _SECONDS_FOR_TICK
    threads = [
        _start(pk, sentences, lambda: time.monotonic() >= until) for pk in destinations_with_work()
    ]
    for thread in threads:
        thread.join()
    return sorted(sentences)


def destinations_with_work() -> list[int]:
    """The ids of those that are free and have something to queue or send, or a time to correct."""
    if not Destination.objects.exists():
        return []
    free = Destination.objects.running().unleased()
    own = {"destination": OuterRef("pk")}
    series_news = SeriesLogEntry.objects.filter(
        series=OuterRef("series"), pk__gt=OuterRef("last_series_event"), public=True
    )
    may_send = ~Q(not_before__gt=timezone.now())
    has_work = Q(pk__in=free) & (
        Exists(Bookmark.objects.filter(**own).behind())
        | Exists(series_news)
        | (may_send & Exists(Delivery.objects.filter(**own).ready()))
    )
    busy = Destination.objects.filter(has_work | ahead_of_clock())
    return sorted(busy.values_list("pk", flat=True))


@site_diary(only_if="outbox_destination")
def reminders_due(until: datetime) -> list[Appointment]:
    """Due work only puts a reminder in its queue, so it never waits for another site."""
    bookmarks = Bookmark.objects.filter(destination__in=Destination.objects.running().unleased())
    due = {bookmark.destination_id: each.due_from for bookmark, each in reminders.due(bookmarks)}
    return [Appointment(at, f"Destination {pk}", partial(_queue, pk)) for pk, at in due.items()]


def _queue(pk: int) -> str:
    if lease := leases.take(pk):
        try:
            with suppress(leases.LeaseLost):
                queueing.collect(lease, lease.renew())
        finally:
            lease.release()
    return ""


def _start(pk: int, sentences: list[str], must_stop: Callable[[], bool]) -> threading.Thread:
    def run() -> None:
        try:
            if sent := work_on(pk, must_stop):
                sentences.append(f"Destination {pk}: {sent} sent.")
        except DatabaseError:
            _log.exception("Destination %s must wait for the database.", pk)
        finally:
            connection.close()

    thread = threading.Thread(target=run, name=f"destination-{pk}", daemon=True)
    thread.start()
    return thread
