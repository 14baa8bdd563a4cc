"""Each season's standings (R22).

The present season's are worked out from the records. Those of an ended season were stored, and
its nights are read only for a page that shows them.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from common.cache import BoundedCache
from common.snapshot import snapshot
from series.domain import lookups
from series.domain.nights import SeriesNight, read_nights
from series.models import BLANK_NAME, Adjustment, FinalRow, Merge, Season, Series
from series.rules.points import Finishes, Score, Tally, by_player, player_of
from series.rules.tie_breaks import deciding_finishes, rank
from sessions_app.models import Session
from sessions_app.models.listing import SessionQuerySet
from sessions_app.rules.names import exact_fold, fold_name


@dataclass(frozen=True, slots=True)
class Row:
    key: str
    name: str
    place: int
    points: int
    played: int
    wins: int
    # The places that part it from a row that is level on points and wins.
    countback: Finishes = ()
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


class Table:
    """A season's standings as they were stored. `_PresentTable` works its own out instead."""

    players: Mapping[str, Row]  # By key, the best first.

    def __init__(
        self, series: Series, season: Season, merges: Sequence[Merge], archive: "_Archive"
    ) -> None:
        self.season, self._series, self._archive = season, series, archive
        self.players = archive.players.get(season.pk, {})
        self.merges = {each.key: each.into_key for each in merges if each.holds_in(season.number)}

    @cached_property
    def counted_nights(self) -> Sequence[ScoredNight]:
        return self._archive.nights_of(self.season)

    @cached_property
    def nights(self) -> Sequence[SeriesNight]:
        """All its nights, as their records stand now. Those that do not count are here as well."""
        with snapshot():
            return read_nights(self._series, self.season, self._archive.twins)

    @cached_property
    def adjustments(self) -> Sequence[Adjustment]:
        return list(self.season.adjustments.filter(withdraws=None, withdrawal=None))

    @property
    def rows(self) -> list[Row]:
        return list(self.players.values())

    @property
    def digest(self) -> str:
        """It differs for another season, and after any change to a row."""
        rows = [(row.place, row.name, row.points, row.played, row.wins) for row in self.rows]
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

    def night_of(self, session: Session) -> SeriesNight | None:
        return next((night for night in self.nights if session in night.sessions), None)

    def dropped(self, key: str) -> dict[int, int]:
        """The points of a player's nights beyond their best, by the night's id."""
        if self.season.best_nights is None:
            return {}
        points = [(n.pk, n.scores[key].points) for n in self.counted_nights if key in n.scores]
        return dict(sorted(points, key=lambda each: -each[1])[self.season.best_nights :])


class _Archive:
    """What a series' ended seasons stored."""

    def __init__(self, series: Series) -> None:
        self.players: dict[int, dict[str, Row]] = defaultdict(dict)  # By the season's id.
        self.names: dict[str, str] = {}
        self._nights: dict[int, list[ScoredNight]] = {}
        rows = series.final_rows.values_list(
            "season", "pk", "key", "name", "place", "points", "played", "wins", "countback"
        )
        for season, pk, key, name, place, points, played, wins, countback in rows:
            if key:
                self.names[key] = name
            key, name = FinalRow.key_of(pk, key), name or BLANK_NAME
            self.players[season][key] = Row(key, name, place, points, played, wins, (*countback,))
        # The second of two names that fold alike has the first one's key, a tilde and its spelling.
        doubled = {key.partition("~")[0] for key in self.names if "~" in key}
        self.twins = {k: name for k, name in self.names.items() if k.partition("~")[0] in doubled}

    def nights_of(self, season: Season) -> list[ScoredNight]:
        if season.pk not in self._nights:
            scores: dict[int, dict[str, Score]] = defaultdict(dict)
            for row in season.final_rows.all():
                key, name = row.player_key, str(row)
                for night_id, *figures in row.scores:
                    scores[night_id][key] = Score(key, name, *figures)
            self._nights[season.pk] = [
                ScoredNight(
                    each.night_id, each.date, each.code, each.players, scores[each.night_id]
                )
                for each in season.final_nights.all()
            ]
        return self._nights[season.pk]


class _PresentTable(Table):
    def __init__(
        self, series: Series, season: Season, merges: Sequence[Merge], archive: _Archive
    ) -> None:
        super().__init__(series, season, merges, archive)
        # Of a name's spellings, the one that is added last wins.
        self.names: dict[str, str] = {}
        for night in self.nights[::-1]:
            self.names |= night.result.names if night.result else {}
        self.names |= {each.key: each.name for each in self.adjustments[::-1]}
        self.names |= {merge.key: merge.name for merge in merges}
        self.names |= {merge.into_key: merge.into_name for merge in merges} | archive.names
        self.players = self._work_out()

    @cached_property
    def counted_nights(self) -> Sequence[ScoredNight]:
        return [scored(night, self.merges) for night in self.nights if night.counts]

    def _work_out(self) -> dict[str, Row]:
        tally = Tally(
            [(player_of(each.key, self.merges), each.points) for each in self.adjustments],
            best_nights=self.season.best_nights,
            countback=self.season.countback,
        )
        for night in self.counted_nights[:-1]:
            tally.add(night.scores)
        before = rank(tally.totals())
        if self.counted_nights:
            tally.add(self.counted_nights[-1].scores)
        totals = tally.totals()
        places = rank(totals)
        countback = deciding_finishes(totals[key] for key in places)
        # Keys would put W0XYZ after W9XYZ, since a zero folds to the letter o.
        order = sorted(places, key=lambda key: (places[key], exact_fold(self.names[key])))
        return {
            key: Row(
                key=key,
                name=self.names[key],
                place=places[key],
                points=totals[key].points,
                played=totals[key].played,
                wins=totals[key].wins,
                countback=countback.get(totals[key], ()),
                moved=before.get(key, places[key]) - places[key],
                is_new=bool(before) and key not in before,
            )
            for key in order
        }


@dataclass(frozen=True)
class Ledger:
    """All that has been played and scored in a series. Every reader shares it: change nothing."""

    tables: Sequence[Table]  # One for each season, the oldest first.
    # The first spelling of every name in a table, or in a friendly of this season, by key.
    names: Mapping[str, str]
    merges: Sequence[Merge]  # Those in force now.

    @property
    def current(self) -> Table:
        return self.tables[-1]

    def table_of(self, season: int) -> Table | None:
        return next((table for table in self.tables if table.season.number == season), None)

    def table_with(self, session: Session) -> Table:
        """That of the game's own season."""
        if self.current.night_of(session):
            return self.current
        return self.table_of(session.membership.night.season.number) or self.current

    def tables_with(self, sessions: SessionQuerySet) -> list[Table]:
        """Those of the seasons that these games belong to."""
        seasons = set(sessions.order_by().values_list("membership__night__season", flat=True))
        return [table for table in self.tables if table.season.pk in seasons]


_ledgers: BoundedCache[int, Ledger] = BoundedCache(size=32)
# Every call outdates a ledger, but only the series' own events can outdate its ended seasons.
_archives: BoundedCache[int, _Archive] = BoundedCache(size=32)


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
    scores = by_player(night.result.scores, merges) if merges else night.result.by_key
    return ScoredNight(
        night.pk, night.date, night.first_game.code, len(night.result.roster), scores
    )


def _read(series: Series) -> Ledger:
    with snapshot():
        *ended, season = series.seasons.all()
        merges = list(series.merges.all())
        version = (series.epoch, series.revision, len(ended))
        archive = _archives.get(series.pk, lambda: _Archive(series), version)
        present = _PresentTable(series, season, merges, archive)
    tables = [*(Table(series, each, merges, archive) for each in ended), present]
    return Ledger(tables, present.names, [each for each in merges if each.parted_in is None])
