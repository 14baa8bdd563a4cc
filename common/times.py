"""Times: which stored ones to believe, and as text where no browser will put them in a zone."""

from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

# The clocks of two machines differ a little, and `now` may have been read before a row was written.
CLOCK_SLACK = timedelta(minutes=1)


def latest_believable(now: datetime, ahead: timedelta = timedelta()) -> datetime:
    """The latest that a stored time can be, if the code sets it at most `ahead` of the clock."""
    return now + ahead + CLOCK_SLACK


def believable(stored: datetime, now: datetime, ahead: timedelta = timedelta()) -> datetime:
    """The stored time, or `now` if it lies so far ahead that it came from a wrong clock."""
    return now if stored > latest_believable(now, ahead) else stored


def format_time(moment: datetime, zone: tzinfo) -> str:
    """'Fri 25 Dec 2026, 19:00 EST', in the active language."""
    local = moment.astimezone(zone)
    # Translators: a date and time, in the letters of Django's `date` filter.
    when = format_date(local, _("D j M Y, H:i"))
    return f"{when} {zone_name(local)}"


def format_stored_time(moment: str, time_zone: str) -> str:
    """`format_time` for a time and a zone as an event holds them, which is as text."""
    return format_time(datetime.fromisoformat(moment), ZoneInfo(time_zone))


def zone_name(local: datetime) -> str:
    """Many zones have no abbreviation, and the zone database then gives only "-03" or "+0545"."""
    abbreviation = local.tzname() or ""
    if abbreviation[:1].isalpha():
        return abbreviation
    offset = f"{local:%z}"
    from_utc = f"UTC{offset[0]}{int(offset[1:3])}:{offset[3:5]}".removesuffix(":00")
    region, _slash, city = str(local.tzinfo).rpartition("/")
    return from_utc if region in ("", "Etc") else f"{city.replace('_', ' ')} ({from_utc})"
