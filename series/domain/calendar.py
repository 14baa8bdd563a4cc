"""A series' dates as a calendar to subscribe to."""

from datetime import UTC, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from icalendar import Event

from series.domain.dates import Date, dates_so_far_and_coming
from series.models import Series
from sessions_app.domain.calendar import reminder, write_calendar

_DATES_AHEAD = 26
_LENGTH = timedelta(hours=1)
_REMINDER = timedelta(minutes=15)


def series_calendar(series: Series, url: str) -> bytes:
    """`url` is the permanent link. Starts are in UTC, each worked out in the series' own zone."""
    events = [_event(series, url, each) for each in dates_so_far_and_coming(series, _DATES_AHEAD)]
    return write_calendar(series, events or [_placeholder(series, url)])


def _event(series: Series, url: str, each: Date) -> Event:
    # A date keeps its name when its game opens, so a calendar updates it and adds no second one.
    event = _named(series, url, f"{each.day or each.night}")
    start, is_off = each.starts_at, each.is_off
    # A calendar replaces its copy when the same UID comes with a higher SEQUENCE.
    event.add("sequence", series.revision + sum(game.revision for game in each.games))
    event.add("dtstart", start.astimezone(UTC))
    event.add("dtend", start.astimezone(UTC) + _LENGTH)
    event.add("status", "CANCELLED" if is_off else "CONFIRMED")
    called_off = _("Cancelled: %(title)s") % {"title": series.title}
    # Some calendars show a cancelled event like any other.
    event.add("summary", called_off if is_off else series.title)
    way_in = _("Join at %(url)s with the code %(code)s.") % {"url": url, "code": series.code}
    event.add("description", way_in)
    if not is_off:
        event.add_component(reminder(series.title, _REMINDER))
    return event


def _placeholder(series: Series, url: str) -> Event:
    """Some apps refuse to subscribe to an empty calendar, so this stands in for the dates."""
    event = _named(series, url, "no-dates")
    event.add("dtstart", series.created_at.astimezone(series.zone).date())
    event.add("transp", "TRANSPARENT")
    event.add("summary", _("%(title)s: no start time yet") % {"title": series.title})
    return event


def _named(series: Series, url: str, name: str) -> Event:
    event = Event()
    event.add("uid", f"{series.code}-{series.created_at:%Y%m%dT%H%M%S}-{name}@radio-battleship")
    event.add("dtstamp", timezone.now())
    event.add("url", url)
    return event
