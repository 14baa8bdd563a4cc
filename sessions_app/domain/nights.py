"""A night is a session with its restarts and playoffs. This gives its places and champion (R19)."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models.functions import Lower

from common.cache import BoundedCache
from sessions_app.models import Entry, Outcome, Session, StatusChange, Substitution, games
from sessions_app.rules.outcome import places_by

_SAME_NIGHT = (Session.Origin.PLAYOFF, Session.Origin.RESTART)
_STILL_IN = (1,)


class Placed(NamedTuple):
    """A player's result. `entry_id` and `session_id` are of the game that gave their place."""

    entry_id: int
    session_id: int
    seat_id: int
    name: str
    folded_name: str
    place: int | None = None  # None for a disqualified player.


@dataclass(frozen=True)
class NightResult:
    # The first game and then each playoff. A game that was restarted gives way to its restart.
    games: Sequence[Session]
    # Whether the first game has an outcome, and was not called off.
    has_outcome: bool
    champion: Placed | None
    players: Sequence[Placed]  # The best first, and then by name.
    is_in_playoff: bool  # Whether a playoff has begun that has no outcome yet.
    top_gunners: Collection[int] = ()  # The seats of the first game's (R23).

    @cached_property
    def by_seat(self) -> Mapping[int, Placed]:
        return {player.seat_id: player for player in self.players}

    @cached_property
    def is_first_place_shared(self) -> bool:
        return len(self.players) > 1 and self.players[1].place == 1

    @cached_property
    def podium(self) -> list[tuple[int, list[str]]]:
        """The names in each of the first three places. A tie can leave the next place empty."""
        steps = [
            (n, [player.name for player in self.players if player.place == n]) for n in (1, 2, 3)
        ]
        return [(place, names) for place, names in steps if names]


# All the boards of a night that went to a playoff ask for its places.
_shown: BoundedCache[tuple[tuple[int, str], ...], NightResult] = BoundedCache(size=16)


@dataclass(frozen=True)
class _Facts:
    rosters: Mapping[int, Sequence[Placed]]
    outcomes: Mapping[int, int | None]  # By session that has an outcome: the winner's entry.
    disqualified: set[int]
    exits: Mapping[int, tuple[int, ...]]
    top_gunners: set[int]


def night_of(session: Session) -> list[Session]:
    """All the sessions of this one's night, in order."""
    night = [session]
    while night[0].origin in _SAME_NIGHT and night[0].predecessor:
        night.insert(0, night[0].predecessor)
    while (following := night[-1].next_session()) and following.origin in _SAME_NIGHT:
        night.append(following)
    return night


def result_shown_for(session: Session) -> NightResult:
    """The places and champion on every page and in every file of a locked session.

    They are those of its night. A first game that was restarted has no part in those, and so
    shows how far it got.
    """
    stands_alone = session.ending == Session.Ending.RESTARTED and not session.is_playoff
    night = [session] if stands_alone else night_of(session)
    key = tuple((game.pk, game.epoch) for game in night)
    revisions = tuple(game.revision for game in night)
    return _shown.get(
        key, lambda: results_of_nights([night])[0], revisions, aside=session.is_tryout
    )


def results_of_nights(nights: Sequence[Sequence[Session]]) -> list[NightResult]:
    """Many nights take no more queries than one."""
    facts = _read([session for night in nights for session in night])
    return [_result(night, facts) for night in nights]


def main_game_of(session: Session) -> Session:
    """The game of this one's night that everybody played in, before any playoff."""
    night = night_of(session)
    return next((game for game in reversed(night) if not game.is_playoff), night[0])


def _read(sessions: Sequence[Session]) -> _Facts:
    rosters, columns = defaultdict(list), ("session_id", "seat_id", "name", "folded_name")
    entries = Entry.objects.filter(session__in=sessions).order_by(Lower("name"), "pk")
    # Rows of history come oldest first, so each dictionary keeps the latest.
    substitutions = Substitution.objects.filter(session__in=sessions)
    substitutes = {row[0]: row for row in substitutions.values_list("entry_id", *columns)}
    for row in entries.values_list("pk", *columns):
        # A substitute takes the entry's place, under their own name (S11).
        rosters[row[1]].append(Placed(*substitutes.get(row[0], row)))
    outcomes = {row.session_id: row for row in Outcome.objects.filter(session__in=sessions)}
    kinds = dict(StatusChange.objects.filter(session__in=sessions).values_list("entry_id", "kind"))
    exits: dict[int, tuple[int, ...]] = {}
    top_gunners: set[int] = set()
    for mode in {session.mode for session in sessions}:
        locked = [session for session in sessions if session.mode == mode and session.is_locked]
        exits |= games.get(mode).exits(locked)
        top_gunners.update(games.get(mode).top_gunners(locked))
    return _Facts(
        rosters,
        {pk: row.winner_id for pk, row in outcomes.items() if row.kind != Outcome.Kind.REOPENED},
        {entry for entry, kind in kinds.items() if kind == StatusChange.Kind.DISQUALIFIED},
        exits,
        top_gunners,
    )


def _result(night: Sequence[Session], facts: _Facts) -> NightResult:
    games = [game for game in night[:-1] if game.ending != Session.Ending.RESTARTED] + [night[-1]]
    decided = [game for game in games if game.pk in facts.outcomes and not game.was_called_off]
    lines = {line.seat_id: line for line in facts.rosters.get(games[0].pk, ())}
    lasted: dict[int, tuple[tuple[int, ...], ...]] = dict.fromkeys(lines, ())
    for game in games:
        # The players of a playoff share a place until it has an outcome of its own.
        is_ordered = game is games[0] or game in decided
        for line in facts.rosters.get(game.pk, ()):
            went_out = facts.exits.get(line.entry_id) if is_ordered else None
            if line.seat_id in lines:
                known = lines[line.seat_id]
                renamed = known._replace(name=line.name, folded_name=line.folded_name)
                lines[line.seat_id] = line if is_ordered else renamed
                lasted[line.seat_id] += ((0, *went_out) if went_out else _STILL_IN,)
    for game in night[night.index(games[0]) :]:
        for line in facts.rosters.get(game.pk, ()):
            if line.entry_id in facts.disqualified:
                lasted.pop(line.seat_id, None)
    places = places_by(lasted)
    players = [lines[seat]._replace(place=place) for seat, place in places.items()]
    players += [line for seat, line in lines.items() if seat not in places]
    winner = facts.outcomes[games[-1].pk] if games[-1] in decided else None
    champion = next((player for player in players if player.entry_id == winner), None)
    is_in_playoff = len(games) > 1 and games[-1] not in decided and not games[-1].is_closed
    first_roster = facts.rosters.get(games[0].pk, ())
    gunners = {line.seat_id for line in first_roster if line.entry_id in facts.top_gunners}
    return NightResult(games, games[0] in decided, champion, players, is_in_playoff, gunners)
