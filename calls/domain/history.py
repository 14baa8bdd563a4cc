"""The official history: the calls that have not been undone, in order (R6)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db import connection
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from calls.models import Call
from calls.rules.calls import CELL_NAMED
from calls.rules.commentary import Commentary
from common.words import number
from fleets.coordinates import Coordinate
from sessions_app.domain.events import Event
from sessions_app.models import Session, StatusChange

_STATUS_CHANGES = """
    SELECT session_id, entry_id, kind FROM sessions_app_statuschange
    WHERE session_id IN ({}) ORDER BY id
"""


@dataclass(frozen=True)
class MadeCall:
    id: int
    number: int
    coordinate: Coordinate
    source: Call.Source
    made_at: datetime
    disqualified: frozenset[int]  # The ids of the entries that were disqualified at the time.
    credited: tuple[int, ...] = ()  # The ids of those who aimed at a fired call, the gunner first.

    @property
    def gunner(self) -> int | None:
        return self.credited[0] if self.credited else None


@dataclass(frozen=True)
class History:
    calls: tuple[MadeCall, ...] = ()
    move: int = 0  # How many calls and undos there have been.
    just_undone: MadeCall | None = None  # If the latest move was an undo.
    status_changes: int = 0  # How many disqualifications and reinstatements there have been.
    disqualified: frozenset[int] = frozenset()  # The ids of the entries that are disqualified.
    # The undone calls that lie beyond the last, in order. Where players fire, they come next.
    withdrawn: tuple[MadeCall, ...] = ()

    def __len__(self) -> int:
        return len(self.calls)

    @property
    def undos(self) -> int:
        return (self.move - len(self.calls)) // 2

    @property
    def called(self) -> list[Coordinate]:
        return [call.coordinate for call in self.calls]

    @property
    def last(self) -> MadeCall | None:
        return self.calls[-1] if self.calls else None

    def after(self, call: MadeCall) -> "History":
        """What `read_history` gives once this call has been made."""
        calls, withdrawn = (*self.calls, call), self.withdrawn[1:]
        return replace(self, calls=calls, move=self.move + 1, just_undone=None, withdrawn=withdrawn)


@dataclass(frozen=True)
class Called(Event, Commentary):
    """It is the call's commentary too, which `calls.domain.commentary` puts into words."""

    action = "called"

    number: int
    coordinate: str
    source: str  # "chosen", "recommended", "random" or "fired"

    def sentence(self) -> str:
        return {
            "chosen": _("Call %(number)s, %(coordinate)s, chosen."),
            "recommended": _("Call %(number)s, %(coordinate)s, recommended."),
            "random": _("Call %(number)s, %(coordinate)s, drawn at random."),
            "fired": _("Call %(number)s, %(coordinate)s, fired by %(gunner)s."),
        }[self.source] % vars(self)


@dataclass(frozen=True)
class Undone(Event):
    action = "undone"

    number: int
    coordinate: str
    eliminations_reversed: int

    def sentence(self) -> str:
        words = _("Call %(number)s, %(coordinate)s, was undone.") % vars(self)
        if not self.eliminations_reversed:
            return words
        reverses = ngettext(
            "That reverses %(count)s verified elimination.",
            "That reverses %(count)s verified eliminations.",
            self.eliminations_reversed,
        ) % {"count": number(self.eliminations_reversed)}
        return f"{words} {reverses}"


def read_history(session: Session) -> History:
    return read_histories([session])[session.pk]


def read_histories(sessions: Sequence[Session]) -> dict[int, History]:
    """By session id, in two queries."""
    calls = defaultdict(list)
    for session_id, *row in Call.objects.filter(session__in=sessions).values_list(
        "session_id",
        "pk",
        "number",
        "coordinate",
        "source",
        "created_at",
        "status_changes",
        "credited",
        "move",
        "reversal__move",
    ):
        calls[session_id].append(row)
    changes = read_disqualified(sessions)
    return {session.pk: _history(calls[session.pk], changes[session.pk]) for session in sessions}


def read_disqualified(sessions: Sequence[Session]) -> dict[int, list[frozenset[int]]]:
    """By session id: who was disqualified before any status change, after one, after two...

    In SQL, since a call and then its feed each wait for this, and there is seldom a row.
    """
    if not sessions:
        return {}
    steps: dict[int, list[frozenset[int]]] = {session.pk: [frozenset()] for session in sessions}
    with connection.cursor() as cursor:
        cursor.execute(_STATUS_CHANGES.format(", ".join(["%s"] * len(steps))), list(steps))
        changes = cursor.fetchall()
    for session_id, entry_id, kind in changes:
        before, is_back = steps[session_id][-1], kind == StatusChange.Kind.REINSTATED
        steps[session_id].append(before - {entry_id} if is_back else before | {entry_id})
    return steps


def _history(rows: list[list[Any]], disqualified: list[frozenset[int]]) -> History:
    official: list[MadeCall] = []
    latest: dict[int, MadeCall] = {}
    move, just_undone = 0, None
    for pk, place, cell, kind, time, changes, credited, call_move, undo_move in rows:
        call = latest[place] = MadeCall(
            pk,
            place,
            CELL_NAMED[cell],
            Call.Source(kind),
            time,
            disqualified[changes],
            (*credited,),
        )
        if undo_move is None:
            official.append(call)
        if (undo_move or call_move) > move:
            move, just_undone = undo_move or call_move, call if undo_move else None
    withdrawn = tuple(latest.values())[len(official) :]
    return History(
        tuple(official), move, just_undone, len(disqualified) - 1, disqualified[-1], withdrawn
    )
