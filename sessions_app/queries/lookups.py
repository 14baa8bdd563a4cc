"""The reads that start nearly every request, and the one that the feed repeats all day.

They are written in SQL because the ORM takes several times as long to build one of them as the
database takes to run it, and a thousand people may join within seconds.
"""

from collections.abc import Collection

from django.db import connection

from sessions_app.models import Entry, Seat, Session

# The triggers no longer protect a marked session, so its record must not be served.
_SESSION = "SELECT * FROM sessions_app_session WHERE code = %s AND NOT marked_for_deletion"

# CROSS JOIN makes SQLite start from the device's few holds, and not from a whole roster.
_HELD_ENTRIES = """
    SELECT entry.*, seat.rejoin_code
    FROM sessions_app_hold hold
      CROSS JOIN sessions_app_entry entry
      CROSS JOIN sessions_app_seat seat
    WHERE hold.device = %s AND hold.ended_at IS NULL
      AND entry.session_id = %s AND entry.seat_id = hold.seat_id AND seat.id = hold.seat_id
    ORDER BY hold.taken_at DESC
"""

_REVISIONS = "SELECT code, revision FROM sessions_app_session WHERE code IN ({})"


def session_with(code: str) -> Session | None:
    return next(iter(Session.objects.raw(_SESSION, [code])), None)


def entries_held(session: Session, device: str) -> list[Entry]:
    """With their session and seat attached, the one that the device took last first."""
    entries = list(Entry.objects.raw(_HELD_ENTRIES, [device, session.pk]))
    for entry in entries:
        entry.session = session
        seat = [entry.seat_id, vars(entry).pop("rejoin_code")]
        entry.seat = Seat.from_db(entry._state.db, ["id", "rejoin_code"], seat)
    return entries


def revisions_of(codes: Collection[str]) -> dict[str, int]:
    if not codes:
        return {}
    with connection.cursor() as cursor:
        cursor.execute(_REVISIONS.format(", ".join(["%s"] * len(codes))), list(codes))
        return dict(cursor.fetchall())
