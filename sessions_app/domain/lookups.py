"""The reads that start nearly every request.

They are written in SQL because the ORM takes several times as long to build one of them as the
database takes to run it. Through the ORM, the three requests of a join took 15.9 ms of processor
time in place of 6.8, so the last of a thousand who join at once would wait 9 seconds longer.
"""

from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Value
from django.db.models.functions import Replace

from common.rows import read_rows
from sessions_app.models import Entry, Seat, Session

# The triggers no longer protect a marked session, so its record must not be served.
_SESSION = """
    SELECT session.*, organizer.is_active OR EXISTS (
      SELECT 1 FROM sessions_app_session_cohosts cohost
        JOIN accounts_user account ON account.id = cohost.user_id
      WHERE cohost.session_id = session.id AND account.is_active
    ) AS has_active_host
    FROM sessions_app_session session
      LEFT JOIN accounts_user organizer ON organizer.id = session.organizer_id
    WHERE code = %s AND visitor IN ('', %s) AND NOT marked_for_deletion
"""

_HOLD_COLUMNS = """
    seat.id AS held_seat_id, seat.rejoin_code, hold.just_rejoined, hold.taken_at,
    (SELECT COUNT(*) FROM sessions_app_hold other
     WHERE other.seat_id = seat.id AND other.ended_at IS NULL) AS device_count
"""

# The first half finds players on the roster, and the second their substitutes. CROSS JOIN makes
# SQLite start from the device's few holds, and not from a whole roster.
_HELD_ENTRIES = f"""
    SELECT entry.*, '' AS played_by, {_HOLD_COLUMNS}
    FROM sessions_app_hold hold
      CROSS JOIN sessions_app_entry entry
      CROSS JOIN sessions_app_seat seat
    WHERE hold.device = %(device)s AND hold.ended_at IS NULL AND seat.id = hold.seat_id
      AND entry.session_id = %(session)s AND entry.seat_id = hold.seat_id
      AND NOT EXISTS (SELECT 1 FROM sessions_app_substitution WHERE entry_id = entry.id)
    UNION ALL
    SELECT entry.*, substitution.name, {_HOLD_COLUMNS}
    FROM sessions_app_substitution substitution
      CROSS JOIN sessions_app_hold hold
      CROSS JOIN sessions_app_entry entry
      CROSS JOIN sessions_app_seat seat
    WHERE hold.device = %(device)s AND hold.ended_at IS NULL AND seat.id = hold.seat_id
      AND substitution.session_id = %(session)s AND substitution.seat_id = hold.seat_id
      AND entry.id = substitution.entry_id
      AND substitution.id = (
        SELECT MAX(id) FROM sessions_app_substitution WHERE entry_id = entry.id
      )
    ORDER BY taken_at DESC
"""

_EARLIER_SESSIONS = """
    WITH RECURSIVE earlier(id) AS (
      SELECT predecessor_id FROM sessions_app_session WHERE id = %s
      UNION ALL
      SELECT predecessor_id FROM sessions_app_session JOIN earlier USING (id)
    )
    SELECT id FROM earlier WHERE id IS NOT NULL
"""

_SEATS_PLAYED = """
    SELECT hold.seat_id, name, session_id FROM sessions_app_hold hold
      JOIN sessions_app_entry entry ON entry.seat_id = hold.seat_id
      JOIN sessions_app_session session ON session.id = entry.session_id
    WHERE hold.device = %(device)s AND hold.ended_at IS NULL AND session.visitor = ''
    UNION ALL
    SELECT hold.seat_id, name, session_id FROM sessions_app_hold hold
      JOIN sessions_app_substitution substitution ON substitution.seat_id = hold.seat_id
    WHERE hold.device = %(device)s AND hold.ended_at IS NULL
    ORDER BY session_id DESC, name
"""

_PLAYERS = "SELECT COUNT(*) FROM sessions_app_entry WHERE session_id = %(session)s"

_BEFORE_JOINING = f"""
    SELECT ({_PLAYERS}),
      EXISTS (
        SELECT 1 FROM sessions_app_entry WHERE session_id = %(session)s AND folded_name = %(name)s
      ),
      EXISTS (SELECT 1 FROM sessions_app_hold WHERE device = %(device)s)
"""

_HAS_PLAYED = """
    SELECT EXISTS (SELECT 1 FROM sessions_app_hold WHERE device = %(device)s)
      OR EXISTS (SELECT 1 FROM sessions_app_removal WHERE device = %(device)s)
"""

_RULES_VERSION = "SELECT COALESCE(MAX(version), 0) FROM sessions_app_communityrules"

_SEED_IS_TAKEN = """
    SELECT EXISTS (
        SELECT 1 FROM sessions_app_entry WHERE session_id = %(session)s AND seed = %(seed)s
      ) OR EXISTS (
        SELECT 1 FROM sessions_app_retiredseed WHERE session_id = %(session)s AND seed = %(seed)s
      )
"""


class SeatPlayed(NamedTuple):
    """A seat, and the name that it had in one session."""

    seat_id: int
    name: str
    session_id: int


class BeforeJoining(NamedTuple):
    players: int
    name_is_taken: bool
    device_has_played: bool


def session_with(code: str, device: str = "") -> Session | None:
    """The session with exactly this code. Only its own `device` finds a try-out."""
    return next(iter(read_rows(Session, _SESSION, [code, device])), None)


def session_with_twin_of(folded_code: str) -> Session | None:
    """The oldest session whose code is this one if every letter O is read as a zero."""
    folded = Session.objects.alias(folded=Replace("code", Value("O"), Value("0")))
    code = folded.filter(folded=folded_code).order_by("pk").values_list("code", flat=True).first()
    return session_with(code) if code else None


def entries_on_device(session: Session, device: str) -> list[Entry]:
    """The entries that the device plays in this session, the one that it took last first."""
    entries = read_rows(Entry, _HELD_ENTRIES, {"device": device, "session": session.pk})
    for entry in entries:
        entry.session = session
        seat = [vars(entry).pop("held_seat_id"), vars(entry).pop("rejoin_code")]
        entry.seat = Seat.from_db(entry._state.db, ["id", "rejoin_code"], seat)
        entry.others_on_device = [other for other in entries if other is not entry]
    return entries


def earlier_session_ids(session: Session) -> set[int]:
    """Its predecessor, that one's predecessor, and so on."""
    if session.predecessor_id is None:
        return set()
    with connection.cursor() as cursor:
        cursor.execute(_EARLIER_SESSIONS, [session.pk])
        return {pk for (pk,) in cursor.fetchall()}


def seats_played(device: str) -> list[SeatPlayed]:
    """Every session but a try-out in which a seat of the device has played, the latest first."""
    with connection.cursor() as cursor:
        cursor.execute(_SEATS_PLAYED, {"device": device})
        return [SeatPlayed(*row) for row in cursor.fetchall()]


def has_played(device: str) -> bool:
    """Whether the site knows anything of this device."""
    return bool(_row(_HAS_PLAYED, device=device)[0])


def count_players(session: Session) -> int:
    return int(_row(_PLAYERS, session=session.pk)[0])


def before_joining(session: Session, device: str, folded_name: str) -> BeforeJoining:
    return BeforeJoining(
        *_row(_BEFORE_JOINING, session=session.pk, device=device, name=folded_name)
    )


def seed_is_taken(session: Session, seed: int) -> bool:
    """Whether a player has it, or had it and may know its fleet."""
    return bool(_row(_SEED_IS_TAKEN, session=session.pk, seed=seed)[0])


def community_rules_version() -> int:
    """0 until some are published."""
    return int(_row(_RULES_VERSION)[0])


def _row(sql: str, **parameters: int | str) -> tuple[Any, ...]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return tuple(cursor.fetchone())
