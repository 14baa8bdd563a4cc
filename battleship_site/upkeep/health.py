"""Whether the site is well. /healthz says if it could record a call at this moment."""

import logging
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from django.contrib.sessions.models import Session
from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from battleship_site.config.logs import first_line

_LOCK_WAIT_MS = 2000
_SQLITE_HEADROOM = 256 * 1024
_POSTGRESQL_HEADROOM = 8 * 1024
_log = logging.getLogger("battleship.health")


@dataclass(frozen=True)
class Finding:
    """One line of the admin's status page."""

    subject: str
    facts: str
    advice: str = ""  # Empty when nothing is wrong.
    url: str = ""  # Where it can be put right.


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    if cause := trouble():
        _log.error("The database cannot be read or written: %s", cause)
        return HttpResponse("unavailable\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def trouble() -> str:
    """Why a call could not be recorded now, or "" if it could."""
    try:
        Session.objects.exists()
        if connection.vendor == "sqlite":
            _try_locking()
            _try_growing(Path(connection.settings_dict["NAME"]))
        else:
            _try_inserting()
    except (Error, OSError) as error:
        return first_line(error)
    return ""


def _try_locking() -> None:
    """Take SQLite's one write lock and give it back, with less patience than a call has."""
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={_LOCK_WAIT_MS}")
        try:
            with transaction.atomic():
                pass
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")


def _try_growing(database: Path) -> None:
    """Write where the database would next grow, but in a scratch file."""
    files = (database, database.with_name(database.name + "-wal"))
    with tempfile.TemporaryFile(dir=database.parent) as scratch:
        scratch.seek(max((file.stat().st_size for file in files if file.exists()), default=0))
        scratch.write(bytes(_SQLITE_HEADROOM))


def _try_inserting() -> None:
    """PostgreSQL's disk is out of sight, so add a row that needs fresh pages, and take it back."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"SET LOCAL lock_timeout = {_LOCK_WAIT_MS}")
        Session.objects.create(
            session_key=os.urandom(16).hex(),
            session_data=os.urandom(_POSTGRESQL_HEADROOM // 2).hex(),
            expire_date=timezone.now(),
        )
        transaction.set_rollback(True)
