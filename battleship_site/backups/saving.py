"""Making a backup while the site runs."""

import errno
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from battleship_site.backups import databases, seal
from battleship_site.upkeep import notes
from common.new_database import create_tables

# On the data folder's own disk, a backup must leave this much free for the games.
RESERVE_BYTES = 50 * 10**6
_DRAFT = ".draft-"
_ABANDONED_AFTER_SECONDS = 6 * 60 * 60


def save(file: Path) -> None:
    """The file appears, or replaces an older one, only when it is whole and has been checked."""
    with _checked_copy(file.parent) as (draft, _):
        put_in_place(draft, file)


def save_in_backup_folder(file: Path) -> None:
    _prepare_backup_folder()
    save(file)
    notes.stamp(file)


def save_automatically(occasion: str) -> Path:
    """Make a backup in the backup folder, and return its path."""
    folder = _prepare_backup_folder()
    with _checked_copy(folder) as (draft, digest):
        # Named by content, so that an upgrade that keeps failing does not fill the disk.
        file = folder / f"{occasion}-{timezone.now():%Y-%m-%d}-{digest[:8]}.backup"
        put_in_place(draft, file)
    return file


def database_bytes() -> int:
    if connection.vendor == "sqlite":
        question = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    else:
        question = "SELECT pg_database_size(current_database())"
    with connection.cursor() as cursor:
        cursor.execute(question)
        return int(cursor.fetchone()[0])


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=folder, prefix=_DRAFT) as scratch:
        yield Path(scratch) / "draft.sqlite3"


def put_in_place(draft: Path, file: Path) -> None:
    draft.chmod(0o600)
    _sync(draft)
    draft.replace(file)
    _sync(file.parent)


def _prepare_backup_folder() -> Path:
    folder: Path = settings.BACKUP_DIR
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for draft in folder.glob(f"{_DRAFT}*"):  # A process that was killed leaves its draft behind.
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(draft)
    return folder


@contextmanager
def _checked_copy(folder: Path) -> Iterator[tuple[Path, str]]:
    _require_room(folder)
    with draft_in(folder) as draft:
        if connection.vendor == "sqlite":
            _copy_sqlite(draft)
        else:
            _copy_postgresql(draft)
        digest = seal.add(draft)
        seal.check(draft)
        yield draft, digest


def _require_room(folder: Path) -> None:
    """Refuse beforehand: a copy that filled the disk, even for a moment, could make a call fail."""
    needed, free = database_bytes(), shutil.disk_usage(folder).free
    if settings.DATA_DIR.exists() and settings.DATA_DIR.stat().st_dev == folder.stat().st_dev:
        # Rows from PostgreSQL pass through the copy's write-ahead log, so take their room twice.
        needed = needed * (1 if connection.vendor == "sqlite" else 2) + RESERVE_BYTES
    if free < needed:
        cause = f"the disk has {free / 1e6:,.0f} MB free, and {needed / 1e6:,.0f} MB are needed"
        raise OSError(errno.ENOSPC, cause)


def _copy_sqlite(draft: Path) -> None:
    live = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(live)) as source, closing(sqlite3.connect(draft)) as copy:
        # All pages are copied in one step, and so are from one moment. Writers carry on meanwhile.
        source.backup(copy)


def _copy_postgresql(draft: Path) -> None:
    with databases.opened(draft) as copy:
        # The copy gets the tables that the database has now, which before an upgrade are not this
        # release's. The release that made them can then restore it.
        models = create_tables(copy, databases.applied_migrations(connection))
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            databases.copy_rows(models, connection, copy)


def _sync(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
