"""Each season's standings. They are worked out from the records, and never stored (R22)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from common.cache import BoundedCache
from common.snapshot import snapshot
from series.models import Adjustment, Merge, Season, Series
from series.queries import lookups
from series.queries.nights import SeriesNight, read_nights
from series.rules.points import Score, add_up, by_player, player_of, rank
from sessions_app.models import Session
from sessions_app.rules.names import exact_fold, fold_name


@dataclass(frozen=True, slots=True)
class Row:
    key: str
    name: str
    place: int
    points: int
    played: int
    wins: int
    # Places gained on the latest night, negative for places lost.
    moved: int
    # Whether the latest night put the player in a table that others were already in.
    is_new: bool

    @property
    def fell(self) -> int:
        return -self.moved


@dataclass(frozen=True)
class Table:
    season: Season
    players: Mapping[str, Row]  # By key, the best first.
    nights: Sequence[SeriesNight]  # Those that do not count as well.
    scores: Mapping[int, Mapping[str, Score]]  # By counted night, and then by player.
    adjustments: Sequence[Adjustment]
    merges: Mapping[str, str]

    @property
    def rows(self) -> list[Row]:
        return list(self.players.values())

    @property
    def counted_nights(self) -> list[SeriesNight]:
        return [night for night in self.nights if night.counts]

    @property
    def leaders(self) -> list[Row]:
        """The season's champion once it has ended. Players who are level share the title."""
        return [row for row in self.players.values() if row.place == 1]

    def matching(self, search: str) -> list[Row]:
        """The rows with this in their name, or in a name that was merged into theirs."""
        part = fold_name(search)
        found = {player_of(key, self.merges) for key in self.merges if part in key}
        return [row for key, row in self.players.items() if part in key or key in found]

    def row_of(self, key: str) -> Row | None:
        return self.players.get(player_of(key, self.merges))


@dataclass(frozen=True)
class Ledger:
    """All that has been played and scored in a series. Every reader shares it: change nothing."""

    tables: Sequence[Table]  # One for each season, the oldest first.
    nights: Sequence[SeriesNight]
    names: Mapping[str, str]  # The latest spelling of every name that has been seen, by key.
    merges: Sequence[Merge]  # Those in force now.

    @property
    def current(self) -> Table:
        return self.tables[-1]

    def table_of(self, season: int) -> Table | None:
        return next((table for table in self.tables if table.season.number == season), None)

    def night_of(self, session: Session) -> SeriesNight | None:
        return next((night for night in self.nights if session in night.sessions), None)


_ledgers: BoundedCache[int, Ledger] = BoundedCache(size=32)


def ledger_of(series: Series) -> Ledger:
    return _ledgers.get(series.pk, lambda: _read(series), lookups.cache_keys_of(series).of_table)


def current_table(series: Series) -> Table:
    return ledger_of(series).current


def counts_for_table(session: Session) -> bool:
    """Whether the session's night has an outcome, and is neither a friendly nor cancelled."""
    series = lookups.series_of(session)
    night = ledger_of(series).night_of(session) if series else None
    return night is not None and night.counts


def _read(series: Series) -> Ledger:
    with snapshot():
        nights = read_nights(series)
        seasons = list(series.seasons.all())
        adjustments = list(series.adjustments.all())
        merges = list(series.merges.all())
    names = {merge.key: merge.name for merge in merges}
    names |= {merge.into_key: merge.into_name for merge in merges}
    tables = []
    for season in seasons:
        its_nights = [night for night in nights if night.season == season.number]
        its_adjustments = [each for each in adjustments if each.season_id == season.pk]
        names |= {each.key: each.name for each in its_adjustments if each.key not in names}
        for night in its_nights:
            if night.result:
                names |= {score.key: score.name for score in night.result.scores}
        its_merges = {each.key: each.into_key for each in merges if each.holds_in(season.number)}
        tables.append(_table(season, its_nights, its_adjustments, its_merges, names))
    return Ledger(tables, nights, names, [each for each in merges if each.parted_in is None])


def _table(
    season: Season,
    nights: Sequence[SeriesNight],
    adjustments: Sequence[Adjustment],
    merges: Mapping[str, str],
    names: Mapping[str, str],
) -> Table:
    scores = {
        night.pk: by_player(night.result.scores, merges)
        for night in nights
        if night.result and night.counts
    }
    adjusted = [(player_of(each.key, merges), each.points) for each in adjustments]
    totals = add_up(scores.values(), adjusted)
    before = rank(add_up(list(scores.values())[:-1], adjusted))
    # Keys would put W0XYZ after W9XYZ, since a zero folds to the letter o.
    places = sorted(rank(totals).items(), key=lambda each: (each[1], exact_fold(names[each[0]])))
    players = {
        key: Row(
            key=key,
            name=names[key],
            place=place,
            points=totals[key].points,
            played=totals[key].played,
            wins=totals[key].wins,
            moved=before.get(key, place) - place,
            is_new=bool(before) and key not in before,
        )
        for key, place in places
    }
    return Table(season, players, nights, scores, adjustments, merges)
