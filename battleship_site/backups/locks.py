"""Locks between processes. The system lets go of each when its holder dies, however it dies."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def backing_up() -> Iterator[None]:
    with one_at_a_time(settings.DATA_DIR / "backing-up.lock"):
        yield


@contextmanager
def serving() -> Iterator[None]:
    with _in_use(fcntl.LOCK_SH, "A backup is being restored: start again when that has ended."):
        yield


@contextmanager
def restoring() -> Iterator[None]:
    with _in_use(fcntl.LOCK_EX, "The site is running: stop `battleship serve`, then restore."):
        yield


@contextmanager
def _in_use(mode: int, refusal: str) -> Iterator[None]:
    with (settings.DATA_DIR / "in-use.lock").open("a") as stream:
        try:
            fcntl.flock(stream, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SetupProblem(refusal) from None
        yield
