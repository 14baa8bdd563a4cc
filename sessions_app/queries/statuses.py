"""Who is still in play."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import pgettext

from sessions_app.engines import engine_for
from sessions_app.models import Entry, Session, StatusChange

ACTIVE = "active"
ELIMINATED = "eliminated"


def status_label(status: str) -> str:
    return {
        ACTIVE: pgettext("a player", "Active"),
        ELIMINATED: pgettext("a player", "Eliminated"),
        StatusChange.Kind.DISQUALIFIED: pgettext("a player", "Disqualified"),
        StatusChange.Kind.RESIGNED: pgettext("a player", "Resigned"),
    }[status]


def out_of_play(session: Session, before: int | None = None) -> dict[int, str]:
    """Entries that are disqualified or have resigned, by id, with which of the two.

    With `before`, as they stood before the call or round of that number.
    """
    changes = session.status_changes.all()
    if before is not None:
        changes = changes.filter(position__lt=before)
    latest = dict(changes.values_list("entry_id", "kind"))
    return {entry: kind for entry, kind in latest.items() if kind != StatusChange.Kind.REINSTATED}


def takes_resignations(session: Session) -> bool:
    """Whether its active players may resign now."""
    is_running = session.is_locked and not session.is_closed
    return session.game.allows_resigning and is_running and session.outcome() is None


def change_in_force(entry: Entry) -> StatusChange | None:
    """The disqualification or resignation that stands against this entry."""
    latest = entry.status_changes.last()
    return latest if latest and latest.kind != StatusChange.Kind.REINSTATED else None


@dataclass(frozen=True)
class Statuses:
    out: Mapping[int, str]
    eliminated: Mapping[int, int]

    @classmethod
    def of(cls, session: Session) -> "Statuses":
        if not session.is_locked:
            return cls({}, {})
        return cls(out_of_play(session), engine_for(session.mode).eliminated(session))

    def __getitem__(self, entry_id: int) -> str:
        """'active', 'eliminated', 'disqualified' or 'resigned'."""
        return self.out.get(entry_id) or (ELIMINATED if entry_id in self.eliminated else ACTIVE)
