"""A session's start as an iCalendar file, to import once or to subscribe to."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Protocol

from django.utils.translation import gettext as _
from icalendar import Alarm, Calendar, Event, vDuration, vText

from sessions_app.domain.announcement import announcement_text
from sessions_app.models import Session

_LENGTH = timedelta(hours=1)
_REMINDER = timedelta(minutes=15)
_REFRESH = timedelta(hours=1)


class Titled(Protocol):
    """A session or a series."""

    @property
    def title(self) -> str: ...


def session_calendar(session: Session, url: str) -> bytes:
    start = session.starts_at
    event = _event(session, start, url) if start else _placeholder(session, url)
    return write_calendar(session, [event])


def write_calendar(subject: Titled, events: Iterable[Event]) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//Radio Battleship//Sessions//EN")
    calendar.add("version", "2.0")
    # The library escapes only properties that it knows to be text.
    calendar.add("x-wr-calname", vText(subject.title))
    calendar.add("refresh-interval", _REFRESH, parameters={"VALUE": "DURATION"})
    # Outlook's name for the same thing.
    calendar.add("x-published-ttl", vDuration(_REFRESH))
    for event in events:
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def reminder(text: str, before: timedelta) -> Alarm:
    alarm = Alarm()
    alarm.add("action", "DISPLAY")
    alarm.add("description", text)
    alarm.add("trigger", -before)
    return alarm


def _event(session: Session, start: datetime, url: str) -> Event:
    cancelled = session.ending == Session.Ending.CANCELLED
    event = Event()
    # A calendar replaces its copy when the same UID comes with a higher SEQUENCE. The UID names
    # no host, because a site can be reached at more than one.
    event.add("uid", f"{session.code}-{session.created_at:%Y%m%dT%H%M%S}@radio-battleship")
    event.add("sequence", session.announcement_version + session.is_closed)
    event.add("dtstamp", _last_change(session))
    event.add("dtstart", start.astimezone(UTC))
    event.add("dtend", start.astimezone(UTC) + _LENGTH)
    event.add("status", "CANCELLED" if cancelled else "CONFIRMED")
    called_off = _("Cancelled: %(title)s") % {"title": session.title}
    # Some calendars show a cancelled event like any other.
    event.add("summary", called_off if cancelled else session.title)
    event.add("description", announcement_text(session, url))
    event.add("url", url)
    if not session.is_closed:
        event.add_component(reminder(session.title, _REMINDER))
    return event


def _placeholder(session: Session, url: str) -> Event:
    """Some apps refuse to subscribe to an empty calendar, so this stands in for the start."""
    event = Event()
    event.add("uid", f"{session.code}-{session.created_at:%Y%m%dT%H%M%S}-no-start@radio-battleship")
    event.add("dtstamp", session.created_at)
    event.add("dtstart", session.created_at.astimezone(session.zone).date())
    event.add("transp", "TRANSPARENT")
    event.add("summary", _("%(title)s: no start time yet") % {"title": session.title})
    event.add("url", url)
    return event


def _last_change(session: Session) -> datetime:
    return session.closed_at or session.announcements.latest("version").created_at
