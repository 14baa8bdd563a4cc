"""A series' dates as a calendar to subscribe to."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from icalendar import Event

from series.models import Night, Series
from series.queries.dates import coming_dates
from sessions_app.models import Session
from sessions_app.reports.calendar import reminder, write_calendar

_DATES_AHEAD = 26
_LENGTH = timedelta(hours=1)
_REMINDER = timedelta(minutes=15)


def series_calendar(series: Series, url: str) -> bytes:
    """`url` is the permanent link. Starts are in UTC, each worked out in the series' own zone."""
    events = list(_events(series, url)) or [_placeholder(series, url)]
    return write_calendar(series, events)


def _events(series: Series, url: str) -> Iterator[Event]:
    # A date keeps its name when its game opens, so a calendar updates it and adds no second one.
    for each in coming_dates(series, _DATES_AHEAD):
        if not each.is_opened:
            yield _event(series, url, f"{each.day}", each.starts_at, 0, is_off=each.is_skipped)
    starts: dict[Night, datetime] = {}
    latest: dict[Night, Session] = {}
    changes: Counter[Night] = Counter()
    for game in series.sessions().filter(is_playoff=False).select_related("membership__night"):
        # A restart has no start of its own, but says whether the night was cancelled in the end.
        latest[game.membership.night] = game
        changes[game.membership.night] += game.revision
        if game.starts_at:
            starts[game.membership.night] = game.starts_at
    for night, start in starts.items():
        is_off = latest[night].ending == Session.Ending.CANCELLED
        yield _event(series, url, f"{night.day or night.pk}", start, changes[night], is_off=is_off)


def _event(
    series: Series, url: str, name: str, start: datetime, changes: int, *, is_off: bool
) -> Event:
    event = _named(series, url, name)
    # A calendar replaces its copy when the same UID comes with a higher SEQUENCE.
    event.add("sequence", series.revision + changes)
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
