"""iCalendar files, to import once or to subscribe to: a session's start, and what all share."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from icalendar import Alarm, Calendar, Event, vDuration, vText

from sessions_app.domain.announcement import announcement_text
from sessions_app.models import Hosted, Session

_LENGTH = timedelta(hours=1)
_REMINDER = timedelta(minutes=15)
_REFRESH = timedelta(hours=1)


def session_calendar(session: Session, url: str) -> bytes:
    if session.starts_at is None:
        return write_calendar(session, [no_start_yet(session, "-no-start", url)])
    start = start_of_game(
        session,
        "",
        session.starts_at,
        is_cancelled=session.ending == Session.Ending.CANCELLED,
        is_over=session.is_closed,
        sequence=session.announcement_version + session.is_closed,
        dtstamp=session.closed_at or session.announcements.latest("version").created_at,
        description=announcement_text(session, url),
        url=url,
    )
    return write_calendar(session, [start])


def write_calendar(hosted: Hosted, events: Sequence[Event]) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//Radio Battleship//Sessions//EN")
    calendar.add("version", "2.0")
    # The library escapes only properties that it knows to be text.
    calendar.add("x-wr-calname", vText(hosted.title))
    calendar.add("refresh-interval", _REFRESH, parameters={"VALUE": "DURATION"})
    # Outlook's name for the same thing.
    calendar.add("x-published-ttl", vDuration(_REFRESH))
    for each in events:
        calendar.add_component(each)
    return bytes(calendar.to_ical())


def calendar_event(start: date, remind_before: timedelta | None = None, **properties: Any) -> Event:
    """A calendar replaces its copy when the same `uid` comes with a higher `sequence`."""
    event = Event()
    event.add("dtstart", start.astimezone(UTC) if isinstance(start, datetime) else start)
    for name, value in {"dtstamp": timezone.now(), **properties}.items():
        event.add(name, value)
    if remind_before:
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", properties["summary"])
        alarm.add("trigger", -remind_before)
        event.add_component(alarm)
    return event


def start_of_game(
    hosted: Hosted, name: str, start: datetime, *, is_cancelled: bool, is_over: bool, **more: Any
) -> Event:
    """`name` tells it from the calendar's other events. One that `is_over` does not ring."""
    called_off = _("Cancelled: %(title)s") % {"title": hosted.title}
    return calendar_event(
        start,
        None if is_over else _REMINDER,
        uid=_uid(hosted, name),
        dtend=start.astimezone(UTC) + _LENGTH,
        status="CANCELLED" if is_cancelled else "CONFIRMED",
        # Some calendars show a cancelled event like any other.
        summary=called_off if is_cancelled else hosted.title,
        **more,
    )


def no_start_yet(hosted: Hosted, name: str, url: str) -> Event:
    """Some apps refuse to subscribe to an empty calendar, so this stands in for the start."""
    return calendar_event(
        hosted.created_at.astimezone(hosted.zone).date(),
        uid=_uid(hosted, name),
        dtstamp=hosted.created_at,
        transp="TRANSPARENT",
        summary=_("%(title)s: no start time yet") % {"title": hosted.title},
        url=url,
    )


def _uid(hosted: Hosted, name: str) -> str:
    """It names no host, because a site can be reached at more than one."""
    return f"{hosted.code}-{hosted.created_at:%Y%m%dT%H%M%S}{name}@radio-battleship"
