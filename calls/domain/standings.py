"""How everybody fared, in one game or across a night's playoffs (R19)."""

from collections.abc import Sequence
from dataclasses import dataclass

from calls.domain.fleets import disclosed_entries
from calls.domain.history import MadeCall, read_histories
from calls.domain.position import Position
from calls.domain.roster import cache_key, locked_rosters, results_of
from common.cache import BoundedCache
from sessions_app.domain.nights import Placed
from sessions_app.models import Entry, Session

Exits = dict[int, tuple[int, ...]]

# A closed session never changes, so its fleets need rebuilding only once.
_of_closed_sessions: BoundedCache[tuple[int, str, str], Exits] = BoundedCache(size=512)


@dataclass(frozen=True)
class Standing:
    place: int | None  # None for a disqualified fleet. Fleets that went out together share one.
    name: str
    seed: int | None
    status: str  # "active", "eliminated" or "disqualified"
    game: Session  # The one that gave their place.
    sunk_by: MadeCall | None
    verified: bool
    is_disclosed: bool


def standings_of(players: Sequence[Placed]) -> list[Standing]:
    """The details of some of a night's players, such as one page of them."""
    games = Session.objects.in_bulk({player.session_id for player in players})
    positions = {pk: Position(game) for pk, game in games.items()}
    disclosed = {entry for position in positions.values() for entry in disclosed_entries(position)}
    seeds = dict(Entry.objects.filter(session__in=games).values_list("pk", "seed"))

    def standing(player: Placed) -> Standing:
        position, entry = positions[player.session_id], player.entry_id
        sunk_at = position.results.sunk_at(entry) if position.session.is_locked else None
        status = "eliminated" if sunk_at else "active"
        return Standing(
            place=player.place,
            name=player.name,
            seed=seeds[entry],
            status=status if player.place else "disqualified",
            game=position.session,
            sunk_by=position.history.calls[sunk_at - 1] if sunk_at else None,
            verified=entry in position.verified,
            is_disclosed=entry in disclosed,
        )

    return [standing(player) for player in players]


def exits(sessions: Sequence[Session]) -> Exits:
    """By entry id, the call that eliminated it. Three queries at most, however many sessions."""
    known = {
        session.pk: _of_closed_sessions.get(cache_key(session), dict) if session.is_closed else {}
        for session in sessions
    }
    unknown = [session for session in sessions if not known[session.pk]]
    histories, rosters = read_histories(unknown), locked_rosters(unknown)
    for session in unknown:
        results = results_of(session, rosters[session.pk], histories[session.pk].calls)
        known[session.pk].update({pk: (call,) for pk, call in results.eliminated().items()})
    return {pk: call for of_session in known.values() for pk, call in of_session.items()}
