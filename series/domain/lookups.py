"""Finding a series from a code or a session.

Joins and boards ask these of every session, in a series or not. They are written in SQL because
the ORM takes several times as long to build one as the database takes to run it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.dispatch import receiver

from common.rows import read_rows
from series.models import Series
from sessions_app import codes
from sessions_app.models import Session
from sessions_app.signals import code_typed, parents_wanted

_SERIES_OF_SESSIONS = """
    SELECT membership.session_id, night.series_id
    FROM series_membership membership JOIN series_night night ON night.id = membership.night_id
    WHERE membership.session_id IN ({})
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
    twins = read_rows(Series, _SERIES, [codes.fold_code(typed)])
    return max(twins, key=lambda series: series.code == codes.normalize(typed), default=None)


def cache_keys_of(series: Series) -> CacheKeys:
    """Revisions only rise, so their sum moves whenever one of them does."""
    with connection.cursor() as cursor:
        cursor.execute(_SESSIONS_STATE, [series.pk])
        count, newest, revisions, dashboard_revisions = cursor.fetchone()
    of_table = (series.epoch, series.revision, count, newest, revisions)
    return CacheKeys(of_table, (*of_table, dashboard_revisions))


def series_of(session: Session) -> Series | None:
    return _series_of_each([session]).get(session.pk)


@receiver(parents_wanted)
def _series_of_each(sessions: Sequence[Session], **kwargs: Any) -> dict[int, Series]:
    query = _SERIES_OF_SESSIONS.format(", ".join(["%s"] * len(sessions)) or "NULL")
    with connection.cursor() as cursor:
        cursor.execute(query, [session.pk for session in sessions])
        ids = dict(cursor.fetchall())
    series = Series.objects.in_bulk(set(ids.values()))
    return {game: series[pk] for game, pk in ids.items() if pk in series}


@receiver(code_typed)
def _permanent_link(code: str, **kwargs: Any) -> str | None:
    """A series can take over a session's code, but not the code of that session's twin."""
    code = codes.game_code_in(code)
    series = find_series(code)
    if series is None or (code != series.code and Session.objects.filter(code=code).exists()):
        return None
    return series.link_url
