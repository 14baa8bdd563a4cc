"""Each season's standings (R22).

The present season's are worked out from the records. Those of an ended season were stored.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from common.cache import BoundedCache
from common.snapshot import snapshot
from series.domain import lookups
from series.domain.nights import SeriesNight, read_nights
from series.models import BLANK_NAME, Adjustment, Merge, Season, Series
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
    moved: int = 0
    # Whether the latest night put the player in a table that others were already in.
    is_new: bool = False

    @property
    def fell(self) -> int:
        return -self.moved

    @property
    def is_blank(self) -> bool:
        return self.name == BLANK_NAME


@dataclass(frozen=True)
class ScoredNight:
    """A night with an outcome, as a table has it."""

    pk: int
    date: datetime
    code: str  # Of the game that everybody played.
    players: int
    scores: Mapping[str, Score]  # By player.


@dataclass(frozen=True)
class Table:
    season: Season
    players: Mapping[str, Row]  # By key, the best first.
    counted_nights: Sequence[ScoredNight]
    # All its nights, as their records stand now. Those that do not count are here as well.
    nights: Sequence[SeriesNight]
    adjustments: Sequence[Adjustment]
    merges: Mapping[str, str]

    @property
    def rows(self) -> list[Row]:
        return list(self.players.values())

    @property
    def digest(self) -> str:
        """It differs for another season, and after any change to a row."""
        rows = [(row.name, row.points, row.played, row.wins) for row in self.rows]
        return hashlib.sha256(repr((self.season.number, rows)).encode()).hexdigest()

    @property
    def unclosed_games(self) -> list[Session]:
        """Those that could still change a night that has an outcome."""
        last_games = (night.last_game for night in self.nights if night.result)
        return [game for game in last_games if not game.is_closed]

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
    names: Mapping[str, str]  # The first spelling of every name that has been seen, by key.
    merges: Sequence[Merge]  # Those in force now.

    @property
    def current(self) -> Table:
        return self.tables[-1]

    def table_of(self, season: int) -> Table | None:
        return next((table for table in self.tables if table.season.number == season), None)

    def night_of(self, session: Session) -> SeriesNight | None:
        return next((night for night in self.nights if session in night.sessions), None)


# A season's rows by key, and the nights that count.
_Standings = tuple[Mapping[str, Row], Sequence[ScoredNight]]

_ledgers: BoundedCache[int, Ledger] = BoundedCache(size=32)
# Every call outdates a ledger, but only the series' own events can outdate its ended seasons.
_stored: BoundedCache[int, Mapping[int, _Standings]] = BoundedCache(size=32)


def ledger_of(series: Series) -> Ledger:
    return _ledgers.get(series.pk, lambda: _read(series), lookups.cache_keys_of(series).of_table)


def current_table(series: Series) -> Table:
    return ledger_of(series).current


def counts_for_table(session: Session) -> bool:
    """Whether the session's night counts in the present season's table."""
    series = lookups.series_of(session)
    nights = current_table(series).nights if series else ()
    return any(night.counts and session in night.sessions for night in nights)


def scored(night: SeriesNight, merges: Mapping[str, str]) -> ScoredNight:
    assert night.result
    scores = by_player(night.result.scores, merges)
    return ScoredNight(
        night.pk, night.date, night.first_game.code, len(night.result.roster), scores
    )


def _read(series: Series) -> Ledger:
    with snapshot():
        nights = read_nights(series)
        seasons = list(series.seasons.all())
        adjustments = list(series.adjustments.filter(withdraws=None, withdrawal=None))
        merges = list(series.merges.all())
        version = (series.epoch, series.revision, len(seasons))
        stored = _stored.get(series.pk, lambda: _read_stored(series), version)
    names = {merge.key: merge.name for merge in merges}
    names |= {merge.into_key: merge.into_name for merge in merges}
    tables = []
    for season in seasons:
        its_nights = [night for night in nights if night.season == season.number]
        its_adjustments = [each for each in adjustments if each.season_id == season.pk]
        its_merges = {each.key: each.into_key for each in merges if each.holds_in(season.number)}
        if not season.ended_at:
            names |= {each.key: each.name for each in its_adjustments if each.key not in names}
        for night in its_nights:
            if night.result:
                names |= {
                    score.key: score.name for score in night.result.scores if score.key not in names
                }
        if season.ended_at:
            players, counted = stored.get(season.pk, ({}, []))
            names |= {key: row.name for key, row in players.items() if not row.is_blank}
        else:
            players, counted = _work_out(its_nights, its_adjustments, its_merges, names)
        tables.append(Table(season, players, counted, its_nights, its_adjustments, its_merges))
    return Ledger(tables, nights, names, [each for each in merges if each.parted_in is None])


def _read_stored(series: Series) -> dict[int, _Standings]:
    """By the season's id."""
    players: dict[int, dict[str, Row]] = defaultdict(dict)
    scores: dict[int, dict[str, Score]] = defaultdict(dict)
    for row in series.final_rows.all():
        key, name = row.player_key, str(row)
        players[row.season_id][key] = Row(key, name, row.place, row.points, row.played, row.wins)
        for night_id, *figures in row.scores:
            scores[night_id][key] = Score(key, name, *figures)
    nights = defaultdict(list)
    for each in series.final_nights.all():
        night = ScoredNight(
            each.night_id, each.date, each.code, each.players, scores[each.night_id]
        )
        nights[each.season_id].append(night)
    return {season: (players[season], nights[season]) for season in {*players, *nights}}


def _work_out(
    nights: Sequence[SeriesNight],
    adjustments: Sequence[Adjustment],
    merges: Mapping[str, str],
    names: Mapping[str, str],
) -> _Standings:
    counted = [scored(night, merges) for night in nights if night.counts]
    scores = [night.scores for night in counted]
    adjusted = [(player_of(each.key, merges), each.points) for each in adjustments]
    totals = add_up(scores, adjusted)
    before = rank(add_up(scores[:-1], adjusted))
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
    return players, counted
