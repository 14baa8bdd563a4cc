"""Making a series, from nothing or from a past session, and changing its settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from series.domain.change import changing_series, emit_in_series
from series.domain.games import JoinedSeries
from series.models import Membership, Season, Series
from sessions_app import codes
from sessions_app.domain import creation, settings
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.domain.nights import night_of
from sessions_app.live.revision import outdate_pages
from sessions_app.models import Session, games


@dataclass(frozen=True)
class SeriesCreated(Event):
    action = "series_created"

    def sentence(self) -> str:
        return _("The series was created.")


@dataclass(frozen=True)
class SeriesSettingsChanged(Event):
    action = "series_settings"

    changed: list[str]  # Names of the fields of `Series`.

    def sentence(self) -> str:
        return _("The settings of the series changed.")


def create_series(by: User, *, mode: str, title: str, code: str = "", **fields: Any) -> Series:
    """`fields` are those of `Series`."""
    fields["options"] = {**games.get(mode).default_options(), **fields.get("options", {})}
    fields.setdefault("sealed", bool(fields.get("prize") or fields.get("season_prize")))
    with transaction.atomic():
        return _found(
            by, organizer=by, mode=mode, title=title, code=creation.issue_code(code), **fields
        )


def create_series_from(source: Session, by: User, *, title: str, code: str = "") -> Series:
    """The session's night becomes the first, and its hosts and settings become the series'."""
    require_fit_to_found(source)
    with transaction.atomic():
        nights = _nights_from(source, by)
        night = nights[0]
        own = {"title": title, "options": settings.options_of(night[0])}
        series = _found(
            by,
            organizer=source.organizer,
            mode=source.mode,
            code=_take_over(code, chain(*nights)) or creation.issue_code(code),
            deadline_minutes=_deadline_minutes(night[0]),
            **night[0].game_settings() | own,
        )
        series.cohosts.set(night[-1].cohosts.all())
        for each in nights:
            _adopt(series, each, by)
    return series


def require_fit_to_found(source: Session) -> None:
    if source.practice:
        raise Refused(_("A practice game cannot start a series, since it does not count."))
    if _is_in_series(source):
        raise Refused(_("Game %(code)s is already part of a series.") % {"code": source.code})
    if not source.main_host.is_active:
        raise Refused(
            _("The organizer of game %(code)s has no active account. Start a series from nothing.")
            % {"code": source.code}
        )


def change_settings(series: Series, by: User, values: Mapping[str, Any]) -> None:
    """Open games keep the terms that their players were shown.

    They are listed as the series is, and a season's prize seals them, since they count for it.
    """
    with changing_series(series) as series:
        changed = [name for name, value in values.items() if getattr(series, name) != value]
        for name in changed:
            setattr(series, name, values[name])
        if "listed" in changed:
            for game in series.sessions().filter(closed_at=None):
                settings.change_settings(game, by, {"listed": series.listed})
        if series.sealed and series.season_prize and {"sealed", "season_prize"} & set(changed):
            lobbies = series.sessions().filter(locked_at=None, closed_at=None)
            for game in lobbies.select_for_update(of=["self"]):
                settings.change_settings(game, by, {"sealed": True})
        if changed:
            emit_in_series(series, SeriesSettingsChanged(changed), by)


def delete_series(series: Series) -> None:
    """For the admin. Its games stay as ordinary sessions, and its code stays taken."""
    with transaction.atomic():
        outdate_pages(series.sessions())
        Series.objects.filter(pk=series.pk).delete()
        # The triggers let these go only after the series. Foreign keys are checked at the commit.
        for rows in (series.adjustments, series.final_rows, series.final_nights, series.log):
            rows.all().delete()


def _found(by: User, **fields: Any) -> Series:
    with changing_series(Series.objects.create(**fields)) as series:
        Season.objects.create(series=series, number=1)
        emit_in_series(series, SeriesCreated(), by)
    return series


def _nights_from(source: Session, by: User) -> list[list[Session]]:
    """The session's own night, and then that of each rematch."""
    nights = [night_of(source)]
    while rematch := nights[-1][-1].next_session():
        if _is_in_series(rematch) or not rematch.is_hosted_by(by):
            break
        nights.append(night_of(rematch))
    return nights


def _take_over(typed: str, games: Iterable[Session]) -> str:
    """The code of one of these games, if that is what was typed."""
    owner = next((game for game in games if game.code == codes.normalize(typed)), None)
    if owner and not owner.is_closed:
        words = _("Game %(code)s is not closed yet. Close it first, or choose another code.")
        raise Refused(words % {"code": owner.code}, field="code")
    return owner.code if owner else ""


def _adopt(series: Series, games: list[Session], by: User) -> None:
    night = series.nights.create(season=series.seasons.get())
    for session in games:
        with changing(session, even_closed=True) as session:
            # Another host may have made a series of it since the form was checked.
            require_fit_to_found(session)
            Membership.objects.create(session=session, night=night)
            emit(session, JoinedSeries(series.code), by)


def _is_in_series(session: Session) -> bool:
    return Membership.objects.filter(session=session).exists()


def _deadline_minutes(session: Session) -> int | None:
    start, deadline = session.starts_at, session.registration_deadline
    if not (start and deadline) or deadline > start:
        return None
    return (start - deadline) // timedelta(minutes=1)
