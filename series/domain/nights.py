"""A series' nights, each with its players' places and points (R22)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache

from common.cache import BoundedCache
from series.models import Season, Series
from series.rules.points import Score, by_player, points_for
from sessions_app.domain.nights import NightResult, results_of_nights
from sessions_app.models import Session
from sessions_app.models.listing import Status
from sessions_app.rules.names import best_match, exact_fold, fold_name


@dataclass(frozen=True)
class Result:
    """How a night with an outcome went. The scores come best first."""

    scores: Sequence[Score]
    # The names of all who took part, the disqualified among them, by key.
    roster: Mapping[str, str]
    # The part of the roster whose names fold alike, as W0XYZ and WOXYZ could in release 1.0.0.
    twins: Mapping[str, str]

    # A result is kept while its night stands, and every change to a table reads these again.
    @cached_property
    def by_key(self) -> Mapping[str, Score]:
        return by_player(self.scores, merges={})

    @cached_property
    def names(self) -> Mapping[str, str]:
        """Of those who scored, by key."""
        return {score.key: score.name for score in self.scores}

    @cached_property
    def champion(self) -> Score | None:
        return next((score for score in self.scores if score.won), None)


@dataclass(frozen=True)
class SeriesNight:
    pk: int
    is_friendly: bool
    # The first game, and then each restart and playoff.
    sessions: Sequence[Session]
    # None until it has an outcome, and for a night that was cancelled.
    result: Result | None

    @property
    def counts(self) -> bool:
        return self.result is not None and not self.is_friendly

    @property
    def first_game(self) -> Session:
        return _first_game(self.sessions)

    @property
    def last_game(self) -> Session:
        return self.sessions[-1]

    @property
    def date(self) -> datetime:
        game = self.sessions[0]
        return game.starts_at or game.locked_at or game.created_at


# Placing a radio game's players means rebuilding their fleets, so each season keeps its nights'
# results under the revisions of their sessions, and works out only those that changed.
_Stamp = tuple[tuple[int, str, int], ...]
_results: BoundedCache[int, dict[_Stamp, Result | None]] = BoundedCache(size=128)
_folded = lru_cache(maxsize=20_000)(fold_name)


def read_nights(series: Series, season: Season, twins: Mapping[str, str]) -> list[SeriesNight]:
    """In the order of play. Many nights take no more queries than one.

    `twins` are those that other seasons have had.
    """
    members = defaultdict(list)
    sessions = series.sessions().filter(membership__night__season=season)
    for session in sessions.with_status().select_related("membership"):
        members[session.membership.night_id].append(session)
    chains = {
        night: chain for night, games in members.items() if (chain := _surviving_games(games))
    }
    results = _results_of(series, season, list(filter(_has_outcome, chains.values())))
    if twins := twins or next((each.twins for each in results.values() if each and each.twins), {}):
        results = {
            stamp: each and _with_twins_apart(each, twins) for stamp, each in results.items()
        }
    rows = season.nights.values_list("pk", "friendly")
    nights = [
        SeriesNight(pk, is_friendly, chains[pk], results.get(_stamp(chains[pk])))
        for pk, is_friendly in rows
        if pk in chains
    ]
    return sorted(nights, key=lambda night: night.sessions[0].locked_at or night.date)


def _surviving_games(sessions: Sequence[Session]) -> list[Session]:
    """What is left of a night after the admin's deletions. A playoff alone is no night."""
    chain: list[Session] = []
    for session in sessions:
        if chain and session.predecessor_id == chain[-1].pk:
            chain.append(session)
        elif not session.is_playoff:
            chain = [session]
    return chain


def _first_game(chain: Sequence[Session]) -> Session:
    """The game that everybody played. One that was restarted gives way to its restart."""
    return next((game for game in chain if game.ending != Session.Ending.RESTARTED), chain[-1])


def _has_outcome(chain: Sequence[Session]) -> bool:
    return _first_game(chain).status == Status.FINISHED


def _stamp(chain: Sequence[Session]) -> _Stamp:
    return tuple((game.pk, game.epoch, game.revision) for game in chain)


def _results_of(
    series: Series, season: Season, chains: Sequence[Sequence[Session]]
) -> Mapping[_Stamp, Result | None]:
    kept = _results.get(season.pk, dict, (series.epoch, season.scale))
    known = dict(kept)
    if missing := [chain for chain in chains if _stamp(chain) not in known]:
        for chain, night in zip(missing, results_of_nights(missing), strict=True):
            known[_stamp(chain)] = _score(night, season.scale) if night.has_outcome else None
    results = {_stamp(chain): known[_stamp(chain)] for chain in chains}
    kept.clear()
    kept.update(results)
    return results


def _score(night: NightResult, scale: Sequence[int]) -> Result:
    keys: dict[int, str] = {}
    roster: dict[str, str] = {}
    twins: dict[str, str] = {}
    for player in sorted(night.players, key=lambda player: player.seat_id):
        key = _folded(player.name)
        if key in roster:
            twins[key] = roster[key]
            key = f"{key}~{exact_fold(player.name)}"
            twins[key] = player.name
        keys[player.seat_id], roster[key] = key, player.name
    is_solo = len(night.players) == 1
    scores = []
    for player in night.players:
        if player.place is not None:
            won = player == night.champion
            facts = {"is_solo": is_solo, "is_top_gunner": player.seat_id in night.top_gunners}
            points = points_for(scale, player.place, is_champion=won, **facts)
            key = keys[player.seat_id]
            scores.append(Score(key, player.name, player.place, points, won, **facts))
    return Result(scores, roster, twins)


def _with_twins_apart(result: Result, twins: Mapping[str, str]) -> Result:
    """Keep apart names that fold alike (W0XYZ, WOXYZ), even on nights when only one plays (R3)."""
    keys = {
        key: best_match(name, twins, twins.__getitem__) or key
        for key, name in result.roster.items()
        if _folded(name) in twins
    }
    scores = [replace(s, key=keys[s.key]) if s.key in keys else s for s in result.scores]
    roster = {keys.get(key, key): name for key, name in result.roster.items()}
    return replace(result, scores=scores, roster=roster)
