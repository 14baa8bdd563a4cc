"""Reading where a radio game stands: its history, and all that follows from it."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from calls.models import Call, Claim
from calls.rules import outcome
from calls.rules.fleet_index import FleetIndex, Results
from common.cache import BoundedCache
from common.english import SAYABLE, list_words
from fleets.coordinates import Coordinate
from sessions_app.models import Session
from sessions_app.queries.statuses import out_of_play

_COORDINATES = {str(cell): cell for cell in outcome.CELLS}

# A full roster's index takes about a megabyte.
_indexes: BoundedCache[tuple[int, str, str], FleetIndex] = BoundedCache(size=32)


@dataclass(frozen=True)
class MadeCall:
    id: int
    number: int
    coordinate: Coordinate
    source: Call.Source


@dataclass(frozen=True)
class History:
    """The official history. `move` counts calls and reversals alike."""

    calls: tuple[MadeCall, ...]
    move: int
    just_undone: MadeCall | None  # If the latest move was an undo.

    def __len__(self) -> int:
        return len(self.calls)

    @property
    def called(self) -> list[Coordinate]:
        return [call.coordinate for call in self.calls]

    @property
    def last(self) -> MadeCall | None:
        return self.calls[-1] if self.calls else None


def read_history(session: Session) -> History:
    standing: list[MadeCall] = []
    move, just_undone = 0, None
    rows = session.calls.values_list(
        "pk", "number", "coordinate", "source", "move", "reversal__move"
    )
    for pk, number, coordinate, source, made_at, undone_at in rows:
        call = MadeCall(pk, number, _COORDINATES[coordinate], Call.Source(source))
        if undone_at is None:
            standing.append(call)
        if (undone_at or made_at) > move:
            move, just_undone = undone_at or made_at, call if undone_at else None
    return History(tuple(standing), move, just_undone)


def fleet_index(session: Session) -> FleetIndex:
    """Empty before the lock. Ask for it before a write transaction, as the first time is slow."""
    key = bytes(session.game_key)
    if not session.is_locked:
        return FleetIndex(key, {})
    return _indexes.get(
        (session.pk, session.epoch, session.fingerprint),
        lambda: FleetIndex(
            key, {pk: s for pk, s in session.entries.values_list("pk", "seed") if s}
        ),
    )


def waiting_claims(session: Session) -> QuerySet[Claim]:
    return session.claims.filter(elimination=None, afloat_check=None)


class Position:
    """A session's present state. Each part is read once, when it is first wanted."""

    def __init__(self, session: Session) -> None:
        self.session = session

    @cached_property
    def history(self) -> History:
        return read_history(self.session) if self.session.is_locked else History((), 0, None)

    @cached_property
    def results(self) -> Results:
        return Results(fleet_index(self.session), self.history.called)

    @cached_property
    def out_of_play(self) -> dict[int, str]:
        return out_of_play(self.session) if self.session.is_locked else {}

    @cached_property
    def active(self) -> list[int]:
        return self.results.active(self.out_of_play)

    @cached_property
    def verified(self) -> set[int]:
        return set(self.session.eliminations.standing().values_list("entry_id", flat=True))

    @cached_property
    def latest_change(self) -> str:
        """Names the state that a confirmation showed. A status change can alter the outcome too."""
        changes = self.session.status_changes.count()
        return f"{self.history.move}+{changes}" if changes else str(self.history.move)

    @cached_property
    def check(self) -> str:
        return outcome.history_check(self.session.fingerprint, self.history.called)

    def name_some(self, entry_ids: list[int]) -> str:
        """'A, B and C', cut short if there are too many to say."""
        named = self.session.entries.filter(pk__in=entry_ids[: SAYABLE + 1])
        return list_words(list(named.values_list("name", flat=True)), total=len(entry_ids))
