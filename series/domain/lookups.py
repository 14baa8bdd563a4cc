"""Finding a series from a code or a session.

Joins and boards ask these of every session, in a series or not. They are written in SQL because
the ORM takes several times as long to build one as the database takes to run it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection
from django.urls import reverse

from series.models import Series
from sessions_app import codes
from sessions_app.extensions import SeriesLink
from sessions_app.models import Session

_SERIES_OF_SESSION = """
    SELECT series.code, night.friendly
    FROM series_membership membership
      JOIN series_night night ON night.id = membership.night_id
      JOIN series_series series ON series.id = night.series_id
    WHERE membership.session_id = %s
"""

# No code is the twin of a series' code, unless the series took it over from release 1.0.0.
_SERIES = "SELECT * FROM series_series WHERE REPLACE(code, 'O', '0') = %s"

_SESSIONS_STATE = """
    SELECT COUNT(*), MAX(game.id), SUM(game.revision), SUM(game.dashboard_revision)
    FROM series_night night
      JOIN series_membership membership ON membership.night_id = night.id
      JOIN sessions_app_session game ON game.id = membership.session_id
    WHERE night.series_id = %s AND NOT game.marked_for_deletion
"""


class CacheKeys(NamedTuple):
    """Values that differ after any change, under which tables and pages are cached."""

    of_table: tuple[object, ...]
    of_pages: tuple[object, ...]


def find_series(typed: str) -> Series | None:
    twins = list(Series.objects.raw(_SERIES, [codes.fold_code(typed)]))
    return max(twins, key=lambda series: series.code == codes.normalize(typed), default=None)


def cache_keys_of(series: Series) -> CacheKeys:
    """Revisions only rise, so their sum moves whenever one of them does."""
    with connection.cursor() as cursor:
        cursor.execute(_SESSIONS_STATE, [series.pk])
        count, newest, revisions, dashboard_revisions = cursor.fetchone()
    of_table = (series.epoch, series.revision, count, newest, revisions)
    return CacheKeys(of_table, (*of_table, dashboard_revisions))


def series_of(session: Session) -> Series | None:
    return Series.objects.filter(nights__memberships__session=session).first()


def series_codes(sessions: Sequence[Session]) -> dict[int, str]:
    """For those that are in a series, its code by the session's id."""
    theirs = Series.objects.filter(nights__memberships__session__in=sessions)
    return dict(theirs.values_list("nights__memberships__session", "code"))


def membership_of(session: Session) -> tuple[SeriesLink, bool] | None:
    """The session's series, and whether its night is a friendly."""
    with connection.cursor() as cursor:
        cursor.execute(_SERIES_OF_SESSION, [session.pk])
        row = cursor.fetchone()
    return row and (link_to(row[0]), bool(row[1]))


def link_to(code: str) -> SeriesLink:
    return SeriesLink(
        code=code,
        link_url=reverse("series:play", args=[code]),
        qr_url=reverse("series:qr", args=[code]),
        public_url=reverse("series:public", args=[code]),
        hosts_url=reverse("series:overview", args=[code]),
    )
