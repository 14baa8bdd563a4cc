"""Reading several tables as they stood at one moment."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

_BEGIN = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY",
}
_is_open: ContextVar[bool] = ContextVar("snapshot_is_open", default=False)


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see no change that lands meanwhile, and hold none up.

    `transaction.atomic` does neither: on SQLite it takes the write lock, and on PostgreSQL each of
    its reads sees the latest commits. A snapshot inside another is part of the outer one.
    """
    if connection.in_atomic_block or _is_open.get():
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN[connection.vendor])
    token = _is_open.set(True)
    try:
        yield
    finally:
        _is_open.reset(token)
        connection.rollback()
