"""Due work: all that happens because time has passed.

Each subject lists its appointments, and `do_due_work` keeps them. An appointment locks what it
changes and checks again that it is due, so any number of processes may keep the same one.
"""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timedelta

from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.models import Session
from sessions_app.rules.appointments import Appointment, Urgency

# It is given the sessions that are of interest, and a time. It lists what is due by then.
Diary = Callable[[QuerySet[Session], datetime], Iterable[Appointment]]
SiteDiary = Callable[[datetime], Iterable[Appointment]]

# Set in a process that does due work unasked, as those of `battleship serve` do.
keeping_time = threading.Event()

_log = logging.getLogger("battleship.clock")
_diaries: list[tuple[Diary, Urgency]] = []
_site_diaries: list[SiteDiary] = []
_failing: set[str] = set()


def diary(urgency: Urgency) -> Callable[[Diary], Diary]:
    """Registers a function that lists sessions' appointments."""

    def register(function: Diary) -> Diary:
        _diaries.append((function, urgency))
        return function

    return register


def site_diary(function: SiteDiary) -> SiteDiary:
    """Registers a function that lists appointments which no session's page may ask for."""
    _site_diaries.append(function)
    return function


def do_due_work(
    session: Session | None = None,
    *,
    urgencies: Collection[Urgency] = tuple(Urgency),
    seconds: float = 0,
) -> list[str]:
    """Do what is due, for one session or the whole site. Returns sentences for the server's log.

    Given `seconds`, it stays that long and does each thing at its moment. What it had no time
    for is then left to the next run.
    """
    leave_at, rested_at = time.monotonic() + seconds, 0.0
    waiting = _appointments(session, urgencies, timezone.now() + timedelta(seconds=seconds))
    sentences = []
    while (left := leave_at - time.monotonic()) > 0 or (waiting and not seconds):
        waits = [_wait_for(each, rested_at) if seconds else 0 for each in waiting]
        if 0 not in waits:
            time.sleep(min([left, *waits]))
            continue
        appointment, began = waiting.pop(waits.index(0)), time.monotonic()
        if done := _keep(appointment):
            sentences.append(f"{appointment.subject}: {done}.")
        if appointment.gives_way:
            rested_at = 2 * time.monotonic() - began
    return sentences


def _appointments(
    session: Session | None, urgencies: Collection[Urgency], until: datetime
) -> list[Appointment]:
    sessions = Session.objects.filter(pk=session.pk) if session else Session.objects.all()
    found = [
        each for read, urgency in _diaries if urgency in urgencies for each in read(sessions, until)
    ]
    if session is None and Urgency.ORDINARY in urgencies:
        found += [each for read in _site_diaries for each in read(until)]
    return sorted(found, key=lambda each: (each.gives_way, each.at))


def _wait_for(appointment: Appointment, rested_at: float) -> float:
    """Work that gives way rests for as long as it took, which leaves the database free."""
    rest = rested_at - time.monotonic() if appointment.gives_way else 0
    return max((appointment.at - timezone.now()).total_seconds(), rest, 0)


def _keep(appointment: Appointment) -> str:
    """One broken game must neither stop the others nor fill the server's log."""
    try:
        done = appointment.keep()
    except DatabaseError:
        raise
    except Exception:
        if appointment.subject not in _failing:
            _log.exception("%s: its due work failed, and will be tried again.", appointment.subject)
        _failing.add(appointment.subject)
        return ""
    _failing.discard(appointment.subject)
    return done
