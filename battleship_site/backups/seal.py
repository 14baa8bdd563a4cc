"""A backup's seal: a digest of all else in the file, kept in a table of its own with the time.

SQLite's integrity check finds broken pages and indexes, but not a changed byte inside a value.
"""

import hashlib
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from django.utils import timezone

_TABLE = "battleship_backup_seal"


class BadBackup(Exception):
    """The message ends the sentence "The file ..."."""


def add(file: Path) -> str:
    """Seal a fresh copy, leave it as one file with no journal beside it, and return its digest."""
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=DELETE")
        database.execute(f"DROP TABLE IF EXISTS {_TABLE}")
        digest = _digest(database)
        database.execute(
            f"CREATE TABLE {_TABLE} AS SELECT ? AS sha256, ? AS made_at",
            [digest, timezone.now().isoformat()],
        )
    return digest


def time_of(file: Path) -> datetime | None:
    """When a checked backup was made. None if it is from before release 2.0.0, and does not say."""
    with _reading(file) as database:
        _sha256, *made_at = database.execute(f"SELECT * FROM {_TABLE}").fetchone()
    try:
        return datetime.fromisoformat(made_at[0].decode()) if made_at else None
    except ValueError as error:
        raise BadBackup("is damaged") from error


def remove(file: Path) -> None:
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute(f"DROP TABLE {_TABLE}")


def is_present(file: Path) -> bool:
    try:
        with _reading(file) as database:
            return _has_seal(database)
    except sqlite3.Error:
        return False


def check(file: Path) -> None:
    """Raise `BadBackup` unless the file is exactly what was sealed."""
    try:
        with _reading(file) as database:
            if not _has_seal(database):
                raise BadBackup("was not made by `battleship backup`")
            intact = (
                database.execute("PRAGMA integrity_check").fetchall() == [(b"ok",)]
                and database.execute("PRAGMA foreign_key_check").fetchall() == []
                and database.execute(f"SELECT sha256 FROM {_TABLE}").fetchall()
                == [(_digest(database).encode(),)]
            )
    except (sqlite3.Error, UnicodeError) as error:
        raise BadBackup("is damaged, or is not a backup") from error
    if not intact:
        raise BadBackup("is damaged")


def _reading(file: Path) -> closing[sqlite3.Connection]:
    database = sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)
    database.text_factory = bytes
    return closing(database)


def _has_seal(database: sqlite3.Connection) -> bool:
    found = database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [_TABLE])
    return found.fetchone() is not None


def _digest(database: sqlite3.Connection) -> str:
    database.text_factory = bytes
    digest = hashlib.sha256()
    parts = database.execute(
        "SELECT type, name, sql FROM sqlite_master WHERE name != ? ORDER BY name", [_TABLE]
    ).fetchall()
    digest.update(repr(parts).encode())
    for kind, name, _ in parts:
        if kind == b"table":
            table = name.decode().replace('"', '""')
            for row in database.execute(f'SELECT * FROM "{table}" ORDER BY rowid'):
                digest.update(repr(row).encode())
    return digest.hexdigest()
