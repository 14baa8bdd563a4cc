"""When each fleet of many sessions went out, for places and a series' table (R19)."""

from collections.abc import Sequence

from calls.queries.history import read_histories
from calls.queries.roster import cache_key, locked_rosters, results_of
from common.cache import BoundedCache
from sessions_app.models import Session

Exits = dict[int, tuple[int, ...]]

# A closed session never changes, so its fleets need rebuilding only once.
_of_closed_sessions: BoundedCache[tuple[int, str, str], Exits] = BoundedCache(size=512)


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
