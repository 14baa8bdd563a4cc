"""Making a backup while the site runs."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from battleship_site.backups import rows, seal


def save(file: Path) -> None:
    """The file appears, or replaces an older one, only when it is whole and has been checked."""
    with _checked_copy(file.parent) as (draft, _):
        put_in_place(draft, file)


def save_automatically(occasion: str) -> Path:
    """Make a backup in the data folder, and return its path."""
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    with _checked_copy(folder) as (draft, digest):
        # Named by content, so that an upgrade that keeps failing does not fill the disk.
        file = folder / f"{occasion}-{timezone.now():%Y-%m-%d}-{digest[:8]}.backup"
        put_in_place(draft, file)
    return file


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as scratch:
        yield Path(scratch) / "draft.sqlite3"


def put_in_place(draft: Path, file: Path) -> None:
    draft.chmod(0o600)
    _sync(draft)
    draft.replace(file)
    _sync(file.parent)


@contextmanager
def _checked_copy(folder: Path) -> Iterator[tuple[Path, str]]:
    with draft_in(folder) as draft:
        if connection.vendor == "sqlite":
            _copy_sqlite(draft)
        else:
            _copy_postgresql(draft)
        digest = seal.add(draft)
        seal.check(draft)
        yield draft, digest


def _copy_sqlite(draft: Path) -> None:
    connection.ensure_connection()
    with closing(sqlite3.connect(draft)) as copy:
        # In one step, and so from one moment. Under WAL, writers carry on meanwhile.
        connection.connection.backup(copy)


def _copy_postgresql(draft: Path) -> None:
    with rows.opened(draft) as copy:
        rows.migrate(copy)
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            rows.copy(connection, copy)


def _sync(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
