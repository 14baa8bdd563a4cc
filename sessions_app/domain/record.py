"""record.json: the part that both games have. docs/records.md gives the format."""

from datetime import datetime
from typing import Any

from django.utils import translation

from common.cache import BoundedCache
from common.snapshot import snapshot
from sessions_app.domain.autopilot import is_by_site
from sessions_app.domain.outcomes import Statuses
from sessions_app.models import Entry, HistoryRow, Outcome, Session
from sessions_app.records.closing import closing_fingerprint
from sessions_app.records.reader import RECORD_FORMAT, RECORD_VERSION

_closing_fingerprints: BoundedCache[tuple[int, str], str] = BoundedCache(size=256)


def build_record(session: Session) -> dict[str, Any]:
    """Everything public about a session, as it stood at one moment."""
    with snapshot(), translation.override("en"):
        return _record(Session.objects.get(pk=session.pk))


def closing_fingerprint_of(session: Session) -> str | None:
    """None until a locked session is closed. The first call builds the whole record."""
    if not (session.is_closed and session.is_locked):
        return None
    return _closing_fingerprints.get(
        (session.pk, session.epoch), lambda: build_record(session)["closing_fingerprint"]
    )


def stamp(row: HistoryRow, *, by_site: bool = False) -> dict[str, Any]:
    """When a history row was added, and by which host.

    `by_site` is left out unless true, so that older records keep their closing fingerprints.
    """
    stamped = {"at": _time(row.created_at), "by": str(row.by) if row.by else None}
    return {**stamped, "by_site": True} if by_site else stamped


def _record(session: Session) -> dict[str, Any]:
    entries = list(session.entries.all())
    statuses = Statuses.of(session)
    outcome, successor = session.outcome(), session.next_session()
    record: dict[str, Any] = {
        "format": RECORD_FORMAT,
        "version": RECORD_VERSION,
        "mode": session.mode,
        "code": session.code,
        "title": session.title,
        "organizer": session.host_name,
        "practice": session.practice,
        "stage": session.stage().value,
        "locked_at": _time(session.locked_at),
        "closed_at": _time(session.closed_at),
        "ending": session.ending or None,
        "origin": session.origin or None,
        "predecessor": session.predecessor and session.predecessor.code,
        "successor": successor and successor.code,
        "fingerprint": session.fingerprint or None,
        "roster": [_entry(entry, statuses) for entry in entries],
        "outcome": outcome and _outcome(outcome),
        "outcome_history": [
            _outcome(row) for row in session.outcomes.select_related("winner", "by")
        ],
        "status_changes": [
            {"name": row.entry.name, "kind": row.kind, "position": row.position, **stamp(row)}
            for row in session.status_changes.select_related("entry", "by")
        ],
        "announcements": [
            {"version": row.version, **row.content, "cause": row.cause or None, **stamp(row)}
            for row in session.announcements.select_related("by")
        ],
        "log": [
            {"action": row.action, "text": row.text, **stamp(row, by_site=is_by_site(session, row))}
            for row in session.log.filter(public=True).select_related("by")
        ],
    }
    session.game.extend_record(session, record, entries)
    is_final = session.is_closed and session.is_locked
    record["closing_fingerprint"] = closing_fingerprint(record) if is_final else None
    return record


def _entry(entry: Entry, statuses: Statuses) -> dict[str, Any]:
    return {
        "name": entry.name,
        "seed": entry.seed,
        "status": statuses[entry.pk],
        "eliminated_at": statuses.eliminated.get(entry.pk),
        "verified": False,
        "added_by_organizer": entry.added_by_organizer,
        "computer": entry.computer,
        "paper": entry.paper,
    }


def _outcome(outcome: Outcome) -> dict[str, Any]:
    return {
        "kind": outcome.kind,
        "winner": outcome.winner and outcome.winner.name,
        "cause": outcome.cause,
        "position": outcome.position,
        **stamp(outcome),
    }


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
