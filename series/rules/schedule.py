"""The days on which a series plays, and the moment at which each starts."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import takewhile

from dateutil import rrule

LAST_WEEK = -1


@dataclass(frozen=True)
class Schedule:
    """Either every so many weeks, counted from `first_day`, or in certain weeks of the month."""

    first_day: date
    start_time: time
    zone: tzinfo
    weekdays: tuple[int, ...]  # Monday is 0.
    every_weeks: int = 1
    weeks_of_month: tuple[int, ...] = ()  # 1 to 5, or LAST_WEEK.

    def days_from(self, earliest: date) -> Iterator[date]:
        """The scheduled days from that one on, without end."""
        moments = self._rule().xafter(datetime.combine(earliest, time()), inc=True)
        return (moment.date() for moment in moments)

    def includes(self, day: date) -> bool:
        return next(self.days_from(day), None) == day

    def start_on(self, day: date) -> datetime:
        """The start on that day, in UTC.

        If the clocks skip that time, it is an hour later. If they repeat it, it is the first.
        """
        return datetime.combine(day, self.start_time, self.zone).astimezone(UTC)

    def _rule(self) -> rrule.rrule:
        # The rule deals in days alone, so no change of clocks can shift it.
        first = datetime.combine(self.first_day, time())
        if self.weeks_of_month:
            days = [
                rrule.weekday(day, week) for day in self.weekdays for week in self.weeks_of_month
            ]
            return rrule.rrule(rrule.MONTHLY, first, byweekday=days)
        return rrule.rrule(
            rrule.WEEKLY, first, self.every_weeks, wkst=rrule.MO, byweekday=self.weekdays
        )


def period_start(day: date, old: Schedule, new: Schedule) -> date:
    """The start of the week within which a day gives way to another when the schedule changes.

    It is the start of the month if both schedules go by the month.
    """
    if old.weeks_of_month and new.weeks_of_month:
        return day.replace(day=1)
    return day - timedelta(days=day.weekday())


def replacement_of(day: date, old: Schedule, new: Schedule) -> date | None:
    """The day of the new schedule that takes the place of one that only the old schedule has."""
    start = period_start(day, old, new)
    before, after = (
        set(takewhile(lambda other: period_start(other, old, new) == start, each.days_from(start)))
        for each in (old, new)
    )
    gone, added = sorted(before - after), sorted(after - before)
    if day not in gone or not added:
        return None
    if len(gone) == len(added):
        return added[gone.index(day)]
    nearest = _nearest(day, added)
    return nearest if _nearest(nearest, gone) == day else None


def _nearest(day: date, others: list[date]) -> date:
    return min(others, key=lambda other: abs(other - day))
