"""A locked roster with its fleets rebuilt. It can never change, so it is kept in memory."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from calls.rules.results import FleetIndex
from common.cache import BoundedCache
from sessions_app.models import Entry, Session

# An entry's id, Fleet Seed and name, and whether it is a paper seat and a computer's.
Line = tuple[int, int | None, str, bool, bool]


@dataclass(frozen=True)
class LockedRoster:
    index: FleetIndex
    names: Mapping[int, str]  # By entry id, in the order of joining.
    seeds: Mapping[int, int]
    paper_seats: Collection[int]
    computers: Sequence[int]

    @property
    def has_paper_seats(self) -> bool:
        return bool(self.paper_seats)

    @cached_property
    def ids_by_name(self) -> list[int]:
        return sorted(self.names, key=lambda entry_id: self.names[entry_id].casefold())


# A roster of 9,000 takes about two megabytes.
_rosters: BoundedCache[tuple[int, str, str], LockedRoster] = BoundedCache(size=32)


def locked_roster(session: Session) -> LockedRoster:
    """Empty before the lock. Ask for it before a write transaction, as the first time is slow."""
    if not session.is_locked:
        return _rebuild(session, [])
    return _rosters.get(
        cache_key(session),
        lambda: _rebuild(session, _read_lines([session])[session.pk]),
        aside=session.is_tryout,
    )


def locked_rosters(sessions: Sequence[Session]) -> dict[int, LockedRoster]:
    """By session id, in one query. They must all be locked."""
    lines = _read_lines(sessions)

    def roster_of(session: Session) -> LockedRoster:
        if session.is_closed:  # Old games must not push a live one out of the cache.
            return _rebuild(session, lines[session.pk])
        return _rosters.get(
            cache_key(session),
            lambda: _rebuild(session, lines[session.pk]),
            aside=session.is_tryout,
        )

    return {session.pk: roster_of(session) for session in sessions}


def cache_key(session: Session) -> tuple[int, str, str]:
    """The key of a session's cached roster.

    It includes the epoch, because a restore can give the same id to another session.
    """
    return session.pk, session.epoch, session.fingerprint


def _read_lines(sessions: Sequence[Session]) -> dict[int, list[Line]]:
    lines = defaultdict(list)
    entries = Entry.objects.filter(session__in=sessions)
    for row in entries.values_list("session_id", "pk", "seed", "name", "paper", "computer"):
        lines[row[0]].append(row[1:])
    return lines


def _rebuild(session: Session, lines: Sequence[Line]) -> LockedRoster:
    seeds = {pk: seed for pk, seed, *_ in lines if seed}
    return LockedRoster(
        FleetIndex(bytes(session.game_key), seeds),
        {pk: name for pk, _, name, _, _ in lines},
        seeds,
        {pk for pk, _, _, paper, _ in lines if paper},
        [pk for pk, *_, computer in lines if computer],
    )
