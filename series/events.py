"""What can happen to a series. The last two kinds go in a session's log, the rest in its own."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.times import format_time
from common.words import list_words, number
from sessions_app.events.base import Event


def _time(moment: str, time_zone: str) -> str:
    return format_time(datetime.fromisoformat(moment), ZoneInfo(time_zone))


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


@dataclass(frozen=True)
class ScheduleChanged(Event):
    action = "series_schedule"

    next_start: str | None  # None if there is no schedule any more.
    time_zone: str

    def sentence(self) -> str:
        if self.next_start is None:
            return _("The series no longer has a schedule.")
        start = _time(self.next_start, self.time_zone)
        return _("The schedule changed. The next date is %(start)s.") % {"start": start}


@dataclass(frozen=True)
class DateChanged(Event):
    action = "series_date"

    scheduled: str  # The start that the schedule gives.
    starts_at: str | None  # None if the date is skipped.
    time_zone: str

    def sentence(self) -> str:
        scheduled = _time(self.scheduled, self.time_zone)
        if self.starts_at is None:
            return _("There is no game on %(date)s.") % {"date": scheduled}
        if self.starts_at == self.scheduled:
            return _("The game of %(date)s goes ahead as first planned.") % {"date": scheduled}
        return _("The game of %(date)s has moved to %(start)s.") % {
            "date": scheduled,
            "start": _time(self.starts_at, self.time_zone),
        }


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
class SeriesHostsChanged(Event):
    action = "series_cohosts"

    name: str
    added: bool

    def sentence(self) -> str:
        if self.added:
            return _("%(name)s became a co-host of the series.") % {"name": self.name}
        return _("%(name)s is no longer a co-host of the series.") % {"name": self.name}


@dataclass(frozen=True)
class SeriesOrganizerChanged(Event):
    action = "series_organizer"

    name: str

    def sentence(self) -> str:
        return _("%(name)s is now the organizer of the series.") % {"name": self.name}


@dataclass(frozen=True)
class PointsAdjusted(Event):
    action = "series_points"

    names: list[str]
    points: list[int]  # One for each name. Points that were taken are negative.
    reason: str
    withdrawn: bool = False  # Whether these points only cancel earlier ones, which were a mistake.

    def sentence(self) -> str:
        if self.withdrawn or len(self.names) > 1:
            sign = -1 if self.withdrawn else 1
            pairs = zip(self.names, self.points, strict=True)
            changes = list_words([f"{name} ({sign * points:+})" for name, points in pairs])
            words = _("Points were adjusted for %(names)s. The reason: %(reason)s")
            if self.withdrawn:
                words = _("An adjustment was withdrawn: %(names)s. The reason: %(reason)s")
            return words % {"names": changes, "reason": self.reason}
        size = abs(self.points[0])
        if self.points[0] < 0:
            words = ngettext(
                "%(name)s lost %(count)s point. The reason: %(reason)s",
                "%(name)s lost %(count)s points. The reason: %(reason)s",
                size,
            )
        else:
            words = ngettext(
                "%(name)s was given %(count)s point. The reason: %(reason)s",
                "%(name)s was given %(count)s points. The reason: %(reason)s",
                size,
            )
        return words % {"name": self.names[0], "count": number(size), "reason": self.reason}


@dataclass(frozen=True)
class NamesMerged(Event):
    action = "series_merged"

    name: str
    into: str

    def sentence(self) -> str:
        return _("%(name)s now counts as %(into)s.") % {"name": self.name, "into": self.into}


@dataclass(frozen=True)
class NamesParted(Event):
    action = "series_parted"

    name: str
    into: str

    def sentence(self) -> str:
        words = _("%(name)s and %(into)s count as two players again.")
        return words % {"name": self.name, "into": self.into}


@dataclass(frozen=True)
class SeasonEnded(Event):
    action = "series_season"

    number: int
    champions: list[str]  # More than one if they are level on points and wins.

    def sentence(self) -> str:
        return ngettext(
            "Season %(number)s has ended. Its champion is %(names)s.",
            "Season %(number)s has ended. Its champions are %(names)s.",
            len(self.champions),
        ) % {"number": self.number, "names": list_words(self.champions)}


@dataclass(frozen=True)
class NameBlanked(Event):
    action = "series_blanked"

    season: int
    place: int

    def sentence(self) -> str:
        words = _("The admin removed a name from place %(place)s of season %(season)s.")
        return words % {"place": self.place, "season": self.season}


@dataclass(frozen=True)
class PrizeNoted(Event):
    action = "series_prize"
    is_public = False

    game: str | None  # The code of the game, for a night's prize.
    season: int | None  # The number of the season, for a season's.
    handed_over: bool

    def sentence(self) -> str:
        if self.game and self.handed_over:
            words = _("The prize of game %(game)s was noted as handed over.")
        elif self.game:
            words = _("The prize of game %(game)s was noted as still owed.")
        elif self.handed_over:
            words = _("The prize of season %(season)s was noted as handed over.")
        else:
            words = _("The prize of season %(season)s was noted as still owed.")
        return words % {"game": self.game, "season": self.season}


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
