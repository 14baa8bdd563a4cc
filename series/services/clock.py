"""Opening games by themselves. Every worker calls `tick` every few seconds."""

from datetime import timedelta

from django.utils import timezone

from series.models import Series
from series.queries.dates import Date, free_dates
from series.services.change import changing_series
from series.services.games import open_in_change


def tick() -> list[str]:
    """Open each game that is due, and return a sentence about each for the server's log."""
    sentences = []
    for series in Series.objects.filter(opening_minutes__isnull=False).with_active_host():
        # Nearly every tick ends here, without taking a lock.
        if _date_due(series):
            sentences += _open_game_due(series)
    return sentences


def _open_game_due(series: Series) -> list[str]:
    with changing_series(series) as series:
        # Another worker may have opened it while this one waited for the lock.
        due = _date_due(series)
        if due is None:
            return []
        session = open_in_change(series, None, due.day, due.starts_at)
    return [f"Series {series.code}: opened game {session.code} for {due.day}."]


def _date_due(series: Series) -> Date | None:
    """A date whose start has passed is never due, however long the server was down."""
    if series.opening_minutes is None:
        return None
    now = timezone.now()
    latest = now + timedelta(minutes=series.opening_minutes)
    return next((each for each in free_dates(series, now, 1) if each.starts_at <= latest), None)
