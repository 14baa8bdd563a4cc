"""The admin removes a player's name from an ended season, and from the series' log (R22)."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import User
from series.domain.change import changing_series, emit_in_series
from series.domain.scoring import NamesMerged, NamesParted, PointsAdjusted
from series.domain.seasons import SeasonEnded
from series.domain.table import ledger_of
from series.models import BLANK_NAME, FinalRow, Series
from series.rules.points import player_of
from sessions_app.domain.events import Event, event_of
from sessions_app.rules.names import fold_name


@dataclass(frozen=True)
class NameBlanked(Event):
    action = "series_blanked"

    season: int
    place: int

    def sentence(self) -> str:
        words = _("The admin removed a name from place %(place)s of season %(season)s.")
        return words % {"place": self.place, "season": self.season}


def blank_name(row: FinalRow, by: User | None) -> None:
    """The row keeps its figures. A season whose table still names the player keeps its log."""
    with changing_series(row.series) as series:
        row.refresh_from_db()
        if not row.name:
            return
        ledger, key = ledger_of(series), row.key
        merges = ledger.tables[row.season.number - 1].merges
        keys = {key, *(other for other in merges if player_of(other, merges) == key)}
        others = (table for table in ledger.tables if table.season != row.season)
        still_named = {table.season.number for table in others if any(map(table.row_of, keys))}

        row.key = row.name = ""
        row.save(update_fields=["key", "name"])
        handovers = series.handovers.filter(season=row.season, key=key)
        handovers.update(key=row.player_key, name=BLANK_NAME)
        adjustments = series.adjustments.exclude(season__number__in=still_named)
        adjustments.filter(key__in=keys).update(key="", name="")
        if not still_named:
            series.merges.filter(Q(key__in=keys) | Q(into_key__in=keys)).delete()
        emit_in_series(series, NameBlanked(row.season.number, row.place), by)
        _reword_log(series, {fold_name(ledger.names[each]) for each in keys}, still_named)


def _reword_log(series: Series, folded_names: Collection[str], spared: Collection[int]) -> None:
    """`spared` has the numbers of the seasons whose entries stay as they are."""
    season = 1
    for entry in series.log.all():
        event = event_of(entry)
        if event and season not in spared and (bare := _without(folded_names, event)) != event:
            with translation.override("en"):
                entry.data, entry.text = asdict(bare), bare.sentence()
            entry.save(update_fields=["data", "text"])
        season += isinstance(event, SeasonEnded)


def _without(folded_names: Collection[str], event: Event) -> Event:
    def blank(name: str) -> str:
        return BLANK_NAME if fold_name(name) in folded_names else name

    match event:
        case SeasonEnded():
            return replace(event, champions=[blank(name) for name in event.champions])
        case PointsAdjusted():
            return replace(event, names=[blank(name) for name in event.names])
        case NamesMerged() | NamesParted():
            return replace(event, name=blank(event.name), into=blank(event.into))
    return event
