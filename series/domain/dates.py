"""A series' dates, as lists and as a calendar, and the game that its code leads to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from common.times import believable
from series.models import Series
from sessions_app.domain.calendar import no_start_yet, start_of_game, write_calendar
from sessions_app.domain.nights import night_of
from sessions_app.models import Session
from sessions_app.models.listing import Status

# A host who is a little late still opens tonight's game, and not next week's.
LATENESS = timedelta(hours=2)
_DATES_IN_CALENDAR = 26


class Game(NamedTuple):
    """What a date needs to know of a session."""

    starts_at: datetime | None
    ending: str
    revision: int


@dataclass(frozen=True)
class Date:
    """When a series plays, or would have. Every list of dates and the calendar show these."""

    day: date | None  # The day of the schedule that it stands for. None for an extra game.
    scheduled: datetime
    starts_at: datetime  # Differs from `scheduled` if the date or its game was moved.
    is_skipped: bool = False
    night: int | None = None  # Its id, once the date has been opened.
    games: Sequence[Game] = ()  # The night's game and its restarts, unless they were deleted.

    @property
    def is_moved(self) -> bool:
        return self.starts_at != self.scheduled

    @property
    def is_opened(self) -> bool:
        return self.night is not None

    @property
    def is_free(self) -> bool:
        return not (self.is_skipped or self.is_opened)

    @property
    def is_cancelled(self) -> bool:
        if not self.games:
            return self.is_opened
        return self.games[-1].ending == Session.Ending.CANCELLED

    @property
    def is_off(self) -> bool:
        return self.is_skipped or self.is_cancelled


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
    def is_next_date_first(self) -> bool:
        """Whether it comes before the games that are open, which are for other times."""
        is_playing = any(game.is_locked for game in self.games)
        return bool(self.next_date) and not (self.waiting_game or is_playing)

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
        key=lambda game: abs(_time_of(game, now) - now),
    )
    next_date = next(iter(free_dates(series, now - LATENESS, 1)), None)
    waiting = next((game for game in games if _is_waiting(game, next_date)), None)
    if waiting:
        # Nobody should join a game that was never played while the next one is open.
        games.sort(key=lambda game: not (game.is_locked or _is_waiting(game, next_date)))
    return WhatIsOn(games, finished, next_date, waiting)


def game_after(series: Series, session: Session) -> WhatIsOn:
    """What the board of a game that is over offers. Its own night's playoff is not the next."""
    on = what_is_on_in(series)
    is_later = on.game and on.game.pk > session.pk and on.game not in night_of(session)
    return on if is_later else replace(on, games=[])


def _time_of(game: Session, now: datetime) -> datetime:
    if game.starts_at and not game.locked_at:
        return game.starts_at
    return believable(game.locked_at or game.created_at, now)


def _is_waiting(game: Session, next_date: Date | None) -> bool:
    """Whether this game is the next to be played.

    It is not if it is locked, if its start has long passed, or if a scheduled date comes before it.
    """
    if game.is_locked:
        return False
    start = game.starts_at
    if start is None and game.origin and next_date:
        # A rematch or a restart has no start of its own, and is meant to be played at once.
        start = believable(game.created_at, timezone.now())
    if start is None:
        return True
    return start > timezone.now() - LATENESS and not (next_date and next_date.starts_at < start)


def free_dates(series: Series, after: datetime, count: int) -> list[Date]:
    """The next dates that still need a game."""
    dates = _Diary(series, since=after).dates(after, count)
    return [each for each in dates if each.starts_at > after and each.is_free][:count]


def coming_dates(series: Series, count: int) -> list[Date]:
    """The next dates, those that are off or opened among them."""
    after = timezone.now() - LATENESS
    dates = _Diary(series, since=after).dates(after, count)
    return [each for each in dates if each.starts_at > after][:count]


def series_calendar(series: Series, url: str) -> bytes:
    """The dates of all its past games, and those to come. `url` is the permanent link."""
    after = timezone.now() - LATENESS
    dates = _Diary(series).dates(after, _DATES_IN_CALENDAR)
    past = [each for each in dates if each.starts_at <= after and each.games]
    coming = [each for each in dates if each.starts_at > after][:_DATES_IN_CALENDAR]
    way_in = _("Join at %(url)s with the code %(code)s.") % {"url": url, "code": series.code}
    events = [
        start_of_game(
            series,
            # A date keeps its name when its game opens, so a calendar adds no second one.
            f"-{each.day or each.night}",
            each.starts_at,
            is_cancelled=each.is_off,
            is_over=each.is_off,
            sequence=series.revision + sum(game.revision for game in each.games),
            description=way_in,
            url=url,
        )
        for each in past + coming
    ]
    return write_calendar(series, events or [no_start_yet(series, "-no-dates", url)])


def date_on(series: Series, day: date) -> Date | None:
    """None if that day has no date."""
    diary, schedule = _Diary(series), series.schedule
    is_scheduled = schedule is not None and schedule.includes(day)
    return diary.date_on(day) if is_scheduled or day in diary.days_of_their_own else None


class _Diary:
    """Works out each date. Its game has the last word, then a host's change, then the schedule."""

    def __init__(self, series: Series, since: datetime | None = None) -> None:
        """With `since` it reads no years of old nights, and is right only about later starts."""
        self._schedule = series.schedule
        self._moved_to = dict(series.date_changes.values_list("day", "moved_to"))
        wanted = series.nights.all()
        if since:
            wanted = wanted.filter(
                Q(day__gte=since.date() - timedelta(days=2))  # That covers every time zone.
                | Q(day__in=[day for day, to in self._moved_to.items() if to and to > since])
                | Q(memberships__session__starts_at__gt=since)
            )
        nights = dict(wanted.values_list("pk", "day"))
        self._games: dict[int, list[Game]] = defaultdict(list)
        rows = series.sessions().filter(is_playoff=False, membership__night__in=nights)
        for night, *game in rows.values_list("membership__night", *Game._fields):
            self._games[night].append(Game._make(game))
        self._night_on = {day: night for night, day in nights.items() if day}
        self._extras = {
            night: start
            for night, day in nights.items()
            if not day and (start := self._start_of(night))
        }
        self._extra_at = {start: night for night, start in self._extras.items()}

    @property
    def days_of_their_own(self) -> set[date]:
        """Those that were opened or moved. They stand even if the schedule no longer has them."""
        return {*self._night_on, *(day for day, start in self._moved_to.items() if start)}

    def dates(self, after: datetime, count: int) -> list[Date]:
        """In order of their starts, with enough of the schedule that `count` are free `after`."""
        days = self.days_of_their_own
        if self._schedule:
            today = after.astimezone(self._schedule.zone).date()
            taken = sum(day >= today for day in {*self._moved_to, *self._night_on})
            taken += sum(start > after for start in self._extra_at)
            # Today's date may have passed already, hence one more.
            days.update(islice(self._schedule.days_from(today), count + taken + 1))
        dates = [each for day in sorted(days) if (each := self.date_on(day))]
        listed = {each.night for each in dates}
        dates += [
            Date(None, start, start, night=night, games=self._games[night])
            for night, start in self._extras.items()
            if night not in listed
        ]
        return sorted(dates, key=lambda each: each.starts_at)

    def date_on(self, day: date) -> Date | None:
        scheduled = self._schedule.start_on(day) if self._schedule else None
        planned = scheduled and (self._moved_to.get(day) or scheduled)
        is_skipped = day in self._moved_to and not self._moved_to[day]
        night = self._night_on.get(day)
        if planned and not (night or is_skipped):
            # An extra game that starts at this very time stands for the date.
            night = self._extra_at.get(planned)
        start = (self._start_of(night) if night else None) or planned
        if start is None:
            return None
        games = self._games[night] if night else []
        return Date(day, scheduled or start, start, is_skipped and not night, night, games)

    def _start_of(self, night: int) -> datetime | None:
        """A restart has no start of its own, unless it was rescheduled."""
        return next((game.starts_at for game in self._games[night][::-1] if game.starts_at), None)
