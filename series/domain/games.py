"""Opening a series' next game, and keeping its restarts, playoffs and rematches in the series."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from series.domain.change import changing_series, current_season, emit_in_series
from series.domain.dates import LATENESS, Date, date_on, free_dates, what_is_on_in
from series.domain.hosts import dismiss_guests, give_to_organizer
from series.domain.players import paper_seats_on_offer
from series.models import Membership, Night, Series
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.change import changing, emit
from sessions_app.domain.creation import create_session
from sessions_app.domain.due import Appointment, site_diary
from sessions_app.domain.events import Event
from sessions_app.domain.settings import change_settings
from sessions_app.models import Session
from sessions_app.signals import successor_started


class Opened(NamedTuple):
    session: Session
    is_new: bool


@dataclass(frozen=True)
class GameOpened(Event):
    action = "series_game"

    code: str
    starts_at: str | None
    by_itself: bool

    def sentence(self) -> str:
        if self.by_itself:
            return _("Game %(code)s opened by itself, on schedule.") % {"code": self.code}
        return _("Game %(code)s was opened.") % {"code": self.code}


@dataclass(frozen=True)
class JoinedSeries(Event):
    action = "in_series"

    code: str

    def sentence(self) -> str:
        return _("This game is part of the series %(code)s.") % {"code": self.code}


@dataclass(frozen=True)
class FriendlyMarked(Event):
    action = "friendly"

    is_friendly: bool

    def sentence(self) -> str:
        if self.is_friendly:
            return _("This game is a friendly, so it gives no points in its series.")
        return _("This game counts for points in its series.")


def open_next_game(
    series: Series,
    by: User,
    *,
    day: date | None = None,
    extra: bool = False,
    starts_at: datetime | None = None,
    friendly: bool = False,
    close: Collection[str] = (),
) -> Opened:
    """Open the game of that `day` of the schedule, or an `extra` one outside the schedule.

    With neither, it opens the next date's game, unless one is waiting for its lock already. So
    asking twice opens one game. `close` has the codes of finished games to close first.
    """
    day = None if extra else day
    with changing_series(series) as series:
        what_is_on = what_is_on_in(series)
        for game in what_is_on.finished:
            if game.code in close:
                lifecycle.close(game, by)
        if day and (opened := series.sessions().filter(membership__night__day=day).last()):
            return Opened(opened, is_new=False)
        if starts_at and (same := [g for g in what_is_on.games if g.starts_at == starts_at]):
            return Opened(same[0], is_new=False)
        if not (day or extra) and what_is_on.waiting_game:
            return Opened(what_is_on.waiting_game, is_new=False)
        chosen = None if extra else what_is_on.next_date
        if day:
            chosen = _free_date(series, day)
        start = starts_at or (chosen.starts_at if chosen else None)
        game = open_in_change(series, by, chosen.day if chosen else None, start, friendly=friendly)
        return Opened(game, is_new=True)


def open_in_change(
    series: Series,
    by: User | None,
    day: date | None,
    start: datetime | None,
    *,
    friendly: bool = False,
) -> Session:
    """Open a game in a series that the caller has locked."""
    dismiss_guests(series)
    session = create_session(
        by,
        mode=series.mode,
        organizer=series.organizer,
        cohosts=list(series.cohosts.all()),
        starts_at=start,
        registration_deadline=_deadline(series, start),
        **series.game_settings(),
    )
    night = series.nights.create(season=current_season(series), day=day, friendly=friendly)
    with changing(session) as session:
        Membership.objects.create(session=session, night=night)
        emit(session, JoinedSeries(series.code), by)
        if friendly:
            emit(session, FriendlyMarked(is_friendly=True), by)
    opened = GameOpened(session.code, start.isoformat() if start else None, by_itself=by is None)
    emit_in_series(series, opened, by)
    return session


def mark_friendly(session: Session, by: User, *, is_friendly: bool) -> None:
    with changing(session) as session:
        night = Night.objects.get(memberships__session=session)
        if night.friendly == is_friendly:
            return
        # A restart may reopen registration, but by then the host has seen how the night was going.
        if night.memberships.filter(session__locked_at__isnull=False).exists():
            raise Refused(
                _("This night's roster has been locked, so whether it counts cannot change.")
            )
        night.friendly = is_friendly
        night.save(update_fields=["friendly"])
        emit(session, FriendlyMarked(is_friendly), by)


def add_paper_seats(series: Series, session: Session, by: User, names: Sequence[str]) -> int:
    """Seat again those of last time's paper players whom the host chose. Returns how many."""
    with changing_series(series) as series:
        chosen = [name for name in paper_seats_on_offer(series, session) if name in names]
        return len(roster.add_players(session, by, chosen, paper=True)) if chosen else 0


@site_diary(only_if="series_series WHERE opening_minutes IS NOT NULL")
def _openings(until: datetime) -> Iterator[Appointment]:
    for series in Series.objects.filter(opening_minutes__isnull=False).with_active_host():
        if due := _date_due(series, until):
            at = due.starts_at - timedelta(minutes=series.opening_minutes or 0)
            yield Appointment(at, f"Series {series.code}", partial(_open_game_due, series))


@receiver(successor_started)
def _keep_in_series(
    predecessor: Session, successor: Session, by: User | None, **kwargs: Any
) -> None:
    """A restart or a playoff belongs to the same night, and a rematch is another one."""
    night = Night.objects.filter(memberships__session=predecessor).select_related("series").first()
    if night is None:
        return
    series = night.series
    if successor.origin == Session.Origin.REMATCH:
        night = series.nights.create(season=current_season(series), friendly=night.friendly)
        if night.friendly:
            with changing(successor) as game:
                emit(game, FriendlyMarked(is_friendly=True), by)
        # The season's prize may have been stated since the game that this one copies.
        if series.sealed and series.season_prize:
            change_settings(successor, by, {"sealed": True})
    Membership.objects.create(session=successor, night=night)
    # A closed game keeps the listing that it had, though the series may have been unlisted since.
    if not series.listed:
        change_settings(successor, by, {"listed": False})
    give_to_organizer(series, successor, by)


def _free_date(series: Series, day: date) -> Date:
    chosen = date_on(series, day)
    is_gone = chosen is None or chosen.is_skipped or chosen.is_opened
    if chosen is None or is_gone or chosen.starts_at <= timezone.now() - LATENESS:
        raise Refused(_("That date is no longer ahead in the schedule. Look again, then repeat."))
    return chosen


def _deadline(series: Series, start: datetime | None) -> datetime | None:
    """A game that opens after its usual deadline gets none, or nobody could join it."""
    if start is None or series.deadline_minutes is None:
        return None
    deadline = start - timedelta(minutes=series.deadline_minutes)
    return deadline if deadline > timezone.now() else None


def _open_game_due(series: Series) -> str:
    with changing_series(series) as series:
        # Another worker may have opened it while this one waited for the lock.
        due = _date_due(series, timezone.now())
        if due is None:
            return ""
        session = open_in_change(series, None, due.day, due.starts_at)
    return f"opened game {session.code} for {due.day}"


def _date_due(series: Series, by: datetime) -> Date | None:
    """A date whose start has passed is never due, however long the server was down."""
    if series.opening_minutes is None:
        return None
    now = timezone.now()
    latest = by + timedelta(minutes=series.opening_minutes)
    return next((each for each in free_dates(series, now, 1) if each.starts_at <= latest), None)
