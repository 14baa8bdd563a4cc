"""When orders are due, and what a self-resolving game does about it (S10)."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from enum import Enum, auto
from itertools import count
from zoneinfo import ZoneInfo

OUTAGE = timedelta(minutes=10)
GRACE = timedelta(hours=1)
SILENT_ROUNDS_TO_PAUSE = 3
EVERY_DAY = frozenset(range(7))

# A round that opens shortly before the fixed time runs on to the next one: players sleep.
_SHORTEST_ROUND = timedelta(hours=12)


@dataclass(frozen=True)
class Duration:
    """Each round lasts this long from the moment it opens."""

    length: timedelta

    def deadline_after(self, opened: datetime) -> datetime:
        return opened.astimezone(UTC) + self.length

    def resumed(self, deadline: datetime, paused: datetime, now: datetime) -> datetime:
        """Players get back the time that they had left."""
        if deadline <= paused:
            return deadline
        return now.astimezone(UTC) + (deadline.astimezone(UTC) - paused)


@dataclass(frozen=True)
class FixedTime:
    """Rounds end at this time on the wall clock, on these days of the week (Monday is 0)."""

    at: time
    zone: ZoneInfo
    weekdays: frozenset[int] = EVERY_DAY

    def __post_init__(self) -> None:
        if not self.weekdays & EVERY_DAY:
            raise ValueError("A fixed deadline needs at least one day of the week.")

    def deadline_after(self, opened: datetime) -> datetime:
        earliest = opened.astimezone(UTC) + _SHORTEST_ROUND
        first_day = earliest.astimezone(self.zone).date()
        days = (first_day + timedelta(days=offset) for offset in count())
        # Each is built from its date: adding 24 hours would slip when the clocks change.
        deadlines = (
            datetime.combine(day, self.at, self.zone).astimezone(UTC)
            for day in days
            if day.weekday() in self.weekdays
        )
        return next(deadline for deadline in deadlines if deadline >= earliest)

    def resumed(self, deadline: datetime, paused: datetime, now: datetime) -> datetime:
        """The announced time stands while an hour of it is left; otherwise the next one applies."""
        if deadline <= paused or deadline.astimezone(UTC) - now >= GRACE:
            return deadline
        return self.deadline_after(now)


Cadence = Duration | FixedTime


class ClockStep(Enum):
    WAIT = auto()
    GIVE_GRACE = auto()
    RESOLVE = auto()


def clock_step(
    now: datetime, deadline: datetime, *, all_in: bool, early: bool, grace_given: bool
) -> ClockStep:
    """What a self-resolving game does now. `early` is for one that need not await the deadline."""
    overdue = now.astimezone(UTC) - deadline
    if overdue < timedelta(0):
        return ClockStep.RESOLVE if early and all_in else ClockStep.WAIT
    if overdue > OUTAGE and not all_in and not grace_given:
        return ClockStep.GIVE_GRACE
    return ClockStep.RESOLVE
