"""Locks between processes. The system lets go of each when its holder dies, however it dies."""

import fcntl
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection

from battleship_site.config.environment import SetupProblem

_MIGRATING = 0x5A1F0  # The number of PostgreSQL's lock. Any will do, if all instances use it.


@contextmanager
def one_at_a_time(file: Path) -> Iterator[None]:
    with file.open("a") as stream:
        fcntl.flock(stream, fcntl.LOCK_EX)
        yield


@contextmanager
def migrating() -> Iterator[None]:
    """Keeps instances that start together from migrating one database twice."""
    if connection.vendor == "sqlite":
        with one_at_a_time(settings.DATA_DIR / "migrating.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATING])
    try:
        yield
    finally:
        connection.close()


def serving() -> AbstractContextManager[None]:
    refusal = "A backup is being restored: start again when that has ended."
    return using(settings.DATA_DIR, refusal, fcntl.LOCK_SH)


@contextmanager
def using(data_folder: Path, refusal: str, mode: int = fcntl.LOCK_EX) -> Iterator[None]:
    """Alone, unless `mode` shares it. Whoever cannot have it is told `refusal`."""
    with (data_folder / "in-use.lock").open("a") as stream:
        try:
            fcntl.flock(stream, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SetupProblem(refusal) from None
        yield


@contextmanager
def restoring() -> Iterator[None]:
    """Refuses while the site runs, here or anywhere else that has its database open."""
    running = "The site is running: stop it, wait for any `battleship tick` to end, then restore."
    with using(settings.DATA_DIR, running), migrating():
        # PostgreSQL takes a moment to notice that a program has ended.
        for _attempt in range(5):
            if not _has_other_connections():
                break
            time.sleep(0.2)
        else:
            raise SetupProblem(
                "Something else has the database open: stop every instance of the site, and any "
                "other program that uses the database, then restore."
            )
        yield


def _has_other_connections() -> bool:
    if connection.vendor == "sqlite":
        connection.close()
        return _is_open_elsewhere(Path(connection.settings_dict["NAME"]))
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND usename = current_user AND backend_type = 'client backend' "
            "AND pid <> pg_backend_pid()"
        )
        return cursor.fetchone() is not None


def _is_open_elsewhere(file: Path) -> bool:
    """With a write-ahead log, every open connection holds a lock that stands in this one's way."""
    if not file.exists():
        return False
    try:
        with closing(sqlite3.connect(file, timeout=0)) as database:
            database.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.DatabaseError as error:  # Any other error comes from a damaged file.
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
