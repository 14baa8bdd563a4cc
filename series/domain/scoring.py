"""What hosts may do to the table: adjust points or withdraw them, and merge and part names."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.errors import Refused
from common.times import format_time
from common.words import list_words, number
from series.domain.change import changing_series, current_season, emit_in_series
from series.domain.players import key_named, keys_with, night_shared
from series.domain.table import Ledger, ledger_of
from series.models import Adjustment, Series
from series.rules.points import player_of
from sessions_app.domain.events import Event
from sessions_app.rules.names import fold_name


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


def adjust_points(
    series: Series, by: User, changes: Sequence[tuple[str, int]], reason: str
) -> None:
    """`changes` are names, which need not have played yet, each with points to add or take."""
    if not reason:
        raise Refused(_("Give a reason."))
    with changing_series(series) as series:
        ledger, season = ledger_of(series), current_season(series)
        # Only names that fold alike can match, which keeps a long list from taking a long time.
        alike: dict[str, dict[str, str]] = {}
        for key, name in ledger.names.items():
            alike.setdefault(fold_name(name), {})[key] = name
        rows, now = [], timezone.now()
        for name, points in changes:
            known = alike.get(fold_name(name), {})
            key = key_named(known, name) or fold_name(name)
            row = Adjustment(name=known.get(key, name), key=key, points=points, reason=reason)
            row.series, row.season, row.by, row.created_at = series, season, by, now
            rows.append(row)
        Adjustment.objects.bulk_create(rows)
        event = PointsAdjusted([row.name for row in rows], [row.points for row in rows], reason)
        emit_in_series(series, event, by)


def withdraw_points(
    series: Series, by: User, mistake: Adjustment, reason: str, *, with_others: bool = False
) -> None:
    """Take an adjustment out of the table, and `with_others` those that were added with it."""
    with changing_series(series) as series:
        table = ledger_of(series).current
        if mistake.season_id != table.season.pk:
            raise Refused(_("That season has ended, so its table cannot change."))
        if mistake not in table.adjustments:
            raise Refused(_("That adjustment has been withdrawn already."))
        chosen = filter(mistake.came_with, table.adjustments) if with_others else [mistake]
        alike = {"series": series, "season_id": mistake.season_id, "by": by, "reason": reason}
        rows = Adjustment.objects.bulk_create(
            Adjustment(withdraws_id=old.pk, name=old.name, key=old.key, points=-old.points, **alike)
            for old in chosen
        )
        names, points = [row.name for row in rows], [row.points for row in rows]
        emit_in_series(series, PointsAdjusted(names, points, reason, withdrawn=True), by)


def merge_names(series: Series, by: User, name: str, into: str) -> None:
    """From now on, and in this season's nights so far, `name` counts as `into`."""
    with changing_series(series) as series:
        ledger = ledger_of(series)
        key, other = _known_key(ledger, name), _known_key(ledger, into)
        merges = ledger.current.merges
        into_key = player_of(other, merges)
        names = {"name": ledger.names[key], "into": ledger.names[other]}
        if player_of(key, merges) == into_key:
            raise Refused(_("%(name)s and %(into)s already count as one player.") % names)
        if key in merges:
            raise Refused(
                _("%(name)s already counts as %(into)s. Part them first.")
                % {**names, "into": ledger.names[merges[key]]}
            )
        if night := night_shared(ledger, keys_with(ledger, key), keys_with(ledger, into_key)):
            raise Refused(
                _("%(name)s and %(into)s both played on %(date)s, so they are two players.")
                % {**names, "date": format_time(night.date, series.zone)}
            )
        merge = series.merges.create(
            name=ledger.names[key],
            key=key,
            into_name=ledger.names[into_key],
            into_key=into_key,
            merged_in=ledger.current.season.number,
            by=by,
        )
        emit_in_series(series, NamesMerged(merge.name, merge.into_name), by)


def part_names(series: Series, by: User, merge_id: int) -> None:
    with changing_series(series) as series:
        if merge := series.merges.filter(pk=merge_id, parted_in=None).first():
            merge.parted_in = current_season(series).number
            merge.save()
            emit_in_series(series, NamesParted(merge.name, merge.into_name), by)


def _known_key(ledger: Ledger, name: str) -> str:
    key = key_named(ledger.names, name)
    if key is None:
        raise Refused(_("Nobody called %(name)s has a result in this series.") % {"name": name})
    return key
