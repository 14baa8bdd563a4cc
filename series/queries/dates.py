"""The dates ahead, and the game that a series' code leads to."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import islice

from django.utils import timezone

from series.models import Series
from sessions_app.models import Session
from sessions_app.models.listing import Status

# A host who is a little late still opens tonight's game, and not next week's.
LATENESS = timedelta(hours=2)


@dataclass(frozen=True)
class Date:
    """One day of the schedule."""

    day: date
    scheduled: datetime
    starts_at: datetime  # Differs from `scheduled` if the date was moved.
    is_skipped: bool
    # Whether its game was ever opened. The game may have been cancelled or deleted since.
    is_opened: bool

    @property
    def is_moved(self) -> bool:
        return self.starts_at != self.scheduled


@dataclass(frozen=True)
class WhatIsOn:
    """What is on, and what comes next."""

    # The games that are open or running. The code leads to the first.
    games: Sequence[Session]
    # The games that have an outcome but were never closed.
    finished: Sequence[Session]
    next_date: Date | None
    # The next game, if it has been opened and is waiting for its lock.
    waiting_game: Session | None

    @property
    def game(self) -> Session | None:
        return self.games[0] if self.games else None

    @property
    def next_start(self) -> datetime | None:
        starts = [each.starts_at for each in (self.waiting_game, self.next_date) if each]
        return min((start for start in starts if start), default=None)


def what_is_on_in(series: Series) -> WhatIsOn:
    now = timezone.now()
    unclosed = list(series.sessions().filter(closed_at=None).with_status())
    finished = [game for game in unclosed if game.status == Status.FINISHED]
    # Next week's game may open while tonight's runs, and last week's may have been abandoned.
    # Either way, the one that people mean is the one that is nearest in time.
    games = sorted(
        (game for game in unclosed if game not in finished),
        key=lambda game: abs((game.locked_at or game.starts_at or game.created_at) - now),
    )
    next_date = next(iter(free_dates(series, now - LATENESS, 1)), None)
    waiting = next((game for game in games if _is_waiting(game, next_date)), None)
    if waiting:
        # Nobody should join a game that was never played while the next one is open.
        games.sort(key=lambda game: not (game.is_locked or _is_waiting(game, next_date)))
    return WhatIsOn(games, finished, next_date, waiting)


def _is_waiting(game: Session, next_date: Date | None) -> bool:
    """Whether this game is the next to be played.

    It is not if it is locked, if its start has long passed, or if a scheduled date comes before it.
    """
    if game.is_locked:
        return False
    start = game.starts_at
    if start is None and game.origin and next_date:
        # A rematch or a restart has no start of its own, and is meant to be played at once.
        start = game.created_at
    if start is None:
        return True
    return start > timezone.now() - LATENESS and not (next_date and next_date.starts_at < start)


def free_dates(series: Series, after: datetime, count: int) -> list[Date]:
    """The next dates that still need a game."""
    dates = _dates(series, after, count)
    return [each for each in dates if not (each.is_skipped or each.is_opened)][:count]


def coming_dates(series: Series, count: int) -> list[Date]:
    """The next dates, those that are skipped or opened among them."""
    return _dates(series, timezone.now() - LATENESS, count)[:count]


def date_on(series: Series, day: date) -> Date | None:
    """None if the schedule does not have that day."""
    schedule = series.schedule
    if schedule is None or not schedule.includes(day):
        return None
    change = series.date_changes.filter(day=day).first()
    scheduled = schedule.start_on(day)
    starts_at = (change and change.moved_to) or scheduled
    is_opened = (
        series.nights.filter(day=day).exists()
        or series.sessions().filter(starts_at=starts_at).exists()
    )
    return Date(day, scheduled, starts_at, bool(change and not change.moved_to), is_opened)


def _dates(series: Series, after: datetime, count: int) -> list[Date]:
    """In order of their starts, and enough of them that `count` are free."""
    schedule = series.schedule
    if schedule is None:
        return []
    today = after.astimezone(series.zone).date()
    changes = {
        day: moved_to
        for day, moved_to in series.date_changes.values_list("day", "moved_to")
        if (day >= today or (moved_to and moved_to > after)) and schedule.includes(day)
    }
    opened_days = set(series.nights.values_list("day", flat=True))
    # A game may have been opened for that very time before there was a schedule.
    games_ahead = series.sessions().filter(starts_at__gt=after)
    opened_starts = set(games_ahead.values_list("starts_at", flat=True))
    taken = len(changes) + len(opened_starts) + sum(day >= today for day in opened_days if day)
    dates = []
    # Today's date may have passed already, hence one more.
    for day in {*islice(schedule.days_from(today), count + taken + 1), *changes}:
        scheduled = schedule.start_on(day)
        starts_at = changes.get(day) or scheduled
        is_skipped = day in changes and changes[day] is None
        is_opened = day in opened_days or starts_at in opened_starts
        dates.append(Date(day, scheduled, starts_at, is_skipped, is_opened))
    return sorted((each for each in dates if each.starts_at > after), key=lambda d: d.starts_at)
