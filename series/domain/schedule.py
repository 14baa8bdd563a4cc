"""Setting a series' schedule, skipping or moving a date, and the schedule in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext_lazy

from accounts.models import User
from common.errors import Refused
from common.times import format_stored_time
from common.words import list_words
from series.domain.change import changing_series, emit_in_series
from series.domain.dates import Date, date_on, what_is_on_in
from series.domain.founding import SeriesSettingsChanged
from series.models import Series
from series.rules.schedule import LAST_WEEK, Schedule, replacement_of
from sessions_app.domain.events import Event

# Translators: these stand before a weekday, as in "the first Monday of the month".
WEEKS_OF_MONTH = {
    1: pgettext_lazy("the … Monday of the month", "first"),
    2: pgettext_lazy("the … Monday of the month", "second"),
    3: pgettext_lazy("the … Monday of the month", "third"),
    4: pgettext_lazy("the … Monday of the month", "fourth"),
    5: pgettext_lazy("the … Monday of the month", "fifth"),
    LAST_WEEK: pgettext_lazy("the … Monday of the month", "last"),
}


@dataclass(frozen=True)
class ScheduleChanged(Event):
    action = "series_schedule"

    next_start: str | None  # None if there is no schedule any more.
    time_zone: str

    def sentence(self) -> str:
        if self.next_start is None:
            return _("The series no longer has a schedule.")
        start = format_stored_time(self.next_start, self.time_zone)
        return _("The schedule changed. The next date is %(start)s.") % {"start": start}


@dataclass(frozen=True)
class DateChanged(Event):
    action = "series_date"

    scheduled: str  # The start that the schedule gives.
    starts_at: str | None  # None if the date is skipped.
    time_zone: str

    def sentence(self) -> str:
        scheduled = format_stored_time(self.scheduled, self.time_zone)
        if self.starts_at is None:
            return _("There is no game on %(date)s.") % {"date": scheduled}
        if self.starts_at == self.scheduled:
            return _("The game of %(date)s goes ahead as first planned.") % {"date": scheduled}
        return _("The game of %(date)s has moved to %(start)s.") % {
            "date": scheduled,
            "start": format_stored_time(self.starts_at, self.time_zone),
        }


def set_schedule(series: Series, by: User, values: Mapping[str, Any]) -> list[Event]:
    """`values` are the schedule's fields of `Series`, with its zone and `opening_minutes`.

    Returns what the host should be told: the next date, and each skip or move that is affected.
    """
    with changing_series(series) as series:
        before = series.schedule
        changed = [name for name, value in values.items() if getattr(series, name) != value]
        for name in changed:
            setattr(series, name, values[name])
        schedule = series.schedule
        if schedule == before:
            if changed:
                emit_in_series(series, SeriesSettingsChanged(changed), by)
            return []
        carried, kept = _carry_changes(series, before, schedule) if schedule else ([], [])
        _give_days_to_extra_games(series)
        start = what_is_on_in(series).next_start if schedule else None
        events = [ScheduleChanged(start.isoformat() if start else None, series.time_zone), *carried]
        for event in events:
            emit_in_series(series, event, by)
        return [*events, *kept]


def skip_date(series: Series, by: User, day: date) -> None:
    with changing_series(series) as series:
        each = _changeable(series, day)
        if not each.is_skipped:
            series.date_changes.update_or_create(day=day, defaults={"moved_to": None})
            emit_in_series(series, _date_changed(series, each.scheduled, None), by)


def move_date(series: Series, by: User, day: date, starts_at: datetime | None) -> None:
    """Without `starts_at`, the date goes back to the schedule's own time."""
    with changing_series(series) as series:
        each = _changeable(series, day)
        start = starts_at or each.scheduled
        if start == each.starts_at and not each.is_skipped:
            return
        if start <= timezone.now():
            raise Refused(_("That time has passed. Choose one that is still ahead."))
        if _has_other_date_at(series, day, start):
            raise Refused(_("The series already has a game at that time. Skip this date instead."))
        if start == each.scheduled and series.schedule and series.schedule.includes(day):
            series.date_changes.filter(day=day).delete()
        else:
            series.date_changes.update_or_create(day=day, defaults={"moved_to": start})
        emit_in_series(series, _date_changed(series, each.scheduled, start), by)


def describe_schedule(series: Series) -> str:
    """Empty for a series without one."""
    schedule = series.schedule
    if schedule is None:
        return ""
    if schedule.weeks_of_month:
        words = _("The %(weeks)s %(days)s of the month at %(time)s, %(place)s time.")
    elif schedule.every_weeks == 1:
        words = _("Every %(days)s at %(time)s, %(place)s time.")
    else:
        words = ngettext(
            "Every %(count)s week on %(days)s at %(time)s, %(place)s time.",
            "Every %(count)s weeks on %(days)s at %(time)s, %(place)s time.",
            schedule.every_weeks,
        )
    return words % {
        "count": schedule.every_weeks,
        "weeks": list_words([str(WEEKS_OF_MONTH[week]) for week in schedule.weeks_of_month]),
        "days": list_words([str(WEEKDAYS[day]) for day in schedule.weekdays]),
        "time": f"{schedule.start_time:%H:%M}",
        "place": _place(series.time_zone),
    }


def _carry_changes(
    series: Series, old: Schedule | None, new: Schedule
) -> tuple[list[DateChanged], list[DateChanged]]:
    """Hand each skip or move of a day that the schedule has lost to the day that replaces it.

    One with no such day is kept where it is: a moved game is still played, and a skipped day is
    still skipped if the schedule comes back to it. Returns those that were carried and those kept.
    """
    changes = list(series.date_changes.all())
    opened = set(series.nights.values_list("day", flat=True))
    taken = opened | {change.day for change in changes}
    carried: list[DateChanged] = []
    kept: list[DateChanged] = []
    for change in changes:
        scheduled = (old or new).start_on(change.day)
        is_past = (change.moved_to or scheduled) <= timezone.now()
        if is_past or change.day in opened or new.includes(change.day):
            continue
        day = replacement_of(change.day, old, new) if old else None
        if change.moved_to:
            # It may have been moved to the very time of one of the new schedule's dates.
            moved_day = change.moved_to.astimezone(new.zone).date()
            if new.includes(moved_day) and new.start_on(moved_day) == change.moved_to:
                day = moved_day
        if day and day not in taken:
            taken.add(day)
            change.day = day
            change.save()
            carried.append(_date_changed(series, new.start_on(day), change.moved_to))
        else:
            kept.append(_date_changed(series, scheduled, change.moved_to))
    return carried, kept


def _give_days_to_extra_games(series: Series) -> None:
    """A game that is open for the very time of a date remains that date's game if it is moved."""
    for game in series.sessions().filter(closed_at=None, membership__night__day=None):
        day = game.starts_at and game.starts_at.astimezone(series.zone).date()
        if day and (each := date_on(series, day)) and each.night == game.membership.night_id:
            series.nights.filter(pk=each.night).update(day=day)


def _changeable(series: Series, day: date) -> Date:
    each = date_on(series, day)
    if each is None:
        raise Refused(_("The schedule has no game on that day."))
    if each.is_opened:
        raise Refused(
            _("That date's game has been opened. Reschedule or cancel it from its dashboard.")
        )
    return each


def _has_other_date_at(series: Series, day: date, start: datetime) -> bool:
    regular = date_on(series, start.astimezone(series.zone).date())
    if regular and regular.day != day and regular.starts_at == start and not regular.is_skipped:
        return True
    moved_there = series.date_changes.exclude(day=day).filter(moved_to=start)
    return moved_there.exists() or series.sessions().filter(starts_at=start).exists()


def _date_changed(series: Series, scheduled: datetime, start: datetime | None) -> DateChanged:
    starts_at = start.astimezone(series.zone).isoformat() if start else None
    return DateChanged(scheduled.astimezone(series.zone).isoformat(), starts_at, series.time_zone)


def _place(time_zone: str) -> str:
    """'Chicago' for America/Chicago. A zone such as Etc/GMT+5 is no place, and stays whole."""
    is_place = not time_zone.startswith("Etc/")
    return (time_zone.rpartition("/")[2] if is_place else time_zone).replace("_", " ")
