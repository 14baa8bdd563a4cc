"""Finding a series from a code, a session or a device.

Joins and boards ask these of every session, in a series or not. They are written in SQL because
the ORM takes several times as long to build one as the database takes to run it.
"""

from django.db import connection
from django.urls import reverse

from series.models import Series
from sessions_app import codes
from sessions_app.extensions import SeriesLink
from sessions_app.models import Entry, Session

_SERIES_OF_SESSION = """
    SELECT series.code, night.friendly
    FROM series_membership membership
      JOIN series_night night ON night.id = membership.night_id
      JOIN series_series series ON series.id = night.series_id
    WHERE membership.session_id = %s
"""

# CROSS JOIN makes SQLite read the tables in this order, so it stops at once outside a series.
_ENTRIES_IN_SERIES = """
    SELECT entry.*
    FROM series_membership here
      CROSS JOIN series_night tonight
      CROSS JOIN sessions_app_hold hold
      CROSS JOIN sessions_app_entry entry
      CROSS JOIN series_membership there
      CROSS JOIN series_night night
    WHERE here.session_id = %s AND tonight.id = here.night_id
      AND hold.device = %s AND hold.ended_at IS NULL
      AND entry.seat_id = hold.seat_id AND entry.session_id <> here.session_id
      AND there.session_id = entry.session_id
      AND night.id = there.night_id AND night.series_id = tonight.series_id
    ORDER BY entry.id DESC
"""


def find_series(typed: str) -> Series | None:
    return Series.objects.filter(code=codes.normalize(typed)).first()


def series_of(session: Session) -> Series | None:
    return Series.objects.filter(nights__memberships__session=session).first()


def membership_of(session: Session) -> tuple[SeriesLink, bool] | None:
    """The session's series, and whether its night is a friendly."""
    with connection.cursor() as cursor:
        cursor.execute(_SERIES_OF_SESSION, [session.pk])
        row = cursor.fetchone()
    return row and (_link(row[0]), bool(row[1]))


class Directory:
    """The answers to `sessions_app.extensions`."""

    def series_of(self, session: Session) -> SeriesLink | None:
        membership = membership_of(session)
        return membership[0] if membership else None

    def series_with_code(self, typed: str) -> SeriesLink | None:
        series = find_series(typed)
        return _link(series.code) if series else None

    def entries_in_series(self, session: Session, device: str) -> list[Entry]:
        latest: dict[int, Entry] = {}
        for entry in Entry.objects.raw(_ENTRIES_IN_SERIES, [session.pk, device]):
            latest.setdefault(entry.seat_id, entry)
        return list(latest.values())


def _link(code: str) -> SeriesLink:
    return SeriesLink(
        code=code,
        link_url=reverse("series:play", args=[code]),
        qr_url=reverse("series:qr", args=[code]),
        public_url=reverse("series:public", args=[code]),
        hosts_url=reverse("series:overview", args=[code]),
    )
