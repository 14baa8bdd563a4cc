"""Setting a series' schedule, and skipping or moving one of its dates."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from series.events import DateChanged, ScheduleChanged, SeriesSettingsChanged
from series.models import Series
from series.queries.dates import Date, date_on, free_dates
from series.services.change import changing_series, emit_in_series


def set_schedule(series: Series, by: User, values: Mapping[str, Any]) -> None:
    """`values` are the schedule's fields of `Series`, with its zone and `opening_minutes`."""
    with changing_series(series) as series:
        before = series.schedule
        changed = [name for name, value in values.items() if getattr(series, name) != value]
        for name in changed:
            setattr(series, name, values[name])
        schedule = series.schedule
        if schedule != before:
            for change in series.date_changes.all():
                if schedule is None or not schedule.includes(change.day):
                    change.delete()
            dates = free_dates(series, timezone.now(), 1)
            start = dates[0].starts_at.isoformat() if dates else None
            emit_in_series(series, ScheduleChanged(start, series.time_zone), by)
        elif changed:
            emit_in_series(series, SeriesSettingsChanged(changed), by)


def skip_date(series: Series, by: User, day: date) -> None:
    with changing_series(series) as series:
        each = _changeable(series, day)
        if not each.is_skipped:
            series.date_changes.update_or_create(day=day, defaults={"moved_to": None})
            _announce(series, by, each, None)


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
        if start == each.scheduled:
            series.date_changes.filter(day=day).delete()
        else:
            series.date_changes.update_or_create(day=day, defaults={"moved_to": start})
        _announce(series, by, each, start)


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


def _announce(series: Series, by: User, each: Date, start: datetime | None) -> None:
    scheduled = each.scheduled.astimezone(series.zone).isoformat()
    starts_at = start.astimezone(series.zone).isoformat() if start else None
    emit_in_series(series, DateChanged(scheduled, starts_at, series.time_zone), by)
