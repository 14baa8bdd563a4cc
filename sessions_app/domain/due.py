"""Due work: all that happens because time has passed.

Each subject lists its appointments, and `do_due_work` keeps them. An appointment locks what it
changes and checks again that it is due, so any number of processes may keep the same one.
"""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timedelta
from enum import Enum, auto
from itertools import compress
from typing import LiteralString, NamedTuple

from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.utils import timezone

from common.right_of_way import give_way
from sessions_app.models import Session

# Set in a process that does due work unasked, as those of `battleship serve` do.
keeping_time = threading.Event()

_log = logging.getLogger("battleship.clock")
_failing: set[str] = set()


class Urgency(Enum):
    """`battleship serve` has a thread for each, so that slow work holds up no call."""

    PUNCTUAL = auto()  # It takes milliseconds, and a crowd is counting down to it.
    ORDINARY = auto()


class Appointment(NamedTuple):
    at: datetime
    subject: str  # Such as "Game ABCD".
    # Does the work if it is still due, and says what it did if the server's log should hear of it.
    keep: Callable[[], str]
    gives_way: bool = False  # To all other work, as a game that counts for nothing does.


# It is given the sessions that are of interest, and a time. It lists what is due by then.
Diary = Callable[[QuerySet[Session], datetime], Iterable[Appointment]]
SiteDiary = Callable[[datetime], Iterable[Appointment]]


class _Registered(NamedTuple):
    read: Diary
    urgency: Urgency
    only_if: LiteralString
    is_for_site: bool = False


_diaries: list[_Registered] = []


def diary(urgency: Urgency, *, only_if: LiteralString) -> Callable[[Diary], Diary]:
    """Registers a function that lists sessions' appointments.

    `only_if` is SQL for a table and any condition. Unless it finds a row, the diary is not read:
    `serve` looks every second, and the ORM takes a millisecond to build each diary's query.
    """

    def register(function: Diary) -> Diary:
        _diaries.append(_Registered(function, urgency, only_if))
        return function

    return register


def site_diary(*, only_if: LiteralString) -> Callable[[SiteDiary], SiteDiary]:
    """Registers a function that lists appointments which no session's page may ask for."""

    def register(function: SiteDiary) -> SiteDiary:
        _diaries.append(
            _Registered(lambda _, until: function(until), Urgency.ORDINARY, only_if, True)
        )
        return function

    return register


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
        appointment = waiting.pop(waits.index(0))
        if appointment.gives_way:
            give_way()
        began = time.monotonic()
        if done := _keep(appointment):
            sentences.append(f"{appointment.subject}: {done}.")
        if appointment.gives_way:
            rested_at = 2 * time.monotonic() - began
    return sentences


def _appointments(
    session: Session | None, urgencies: Collection[Urgency], until: datetime
) -> list[Appointment]:
    diaries = [
        each
        for each in _diaries
        if each.urgency in urgencies and not (session and each.is_for_site)
    ]
    conditions = ", ".join(f"EXISTS (SELECT 1 FROM {each.only_if})" for each in diaries)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {conditions}")
        in_use = compress(diaries, cursor.fetchone())
    sessions = Session.objects.filter(pk=session.pk) if session else Session.objects.all()
    found = [appointment for each in in_use for appointment in each.read(sessions, until)]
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
