"""Checkpoints, which copy SQLite's write-ahead log into the database so that it can start afresh.

In most versions of SQLite, a checkpoint that begins just as another connection commits can lose
pages of the database: the "WAL-reset bug". So SQLite's own checkpoints are switched off (see
`environment.sqlite_database`), and ours runs only while we hold the write lock, when nobody can
commit. SQLite also makes one as the last connection closes, when there is no other to race with.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection

from battleship_site.config.environment import SQLITE_LOG_BYTES

# The first version of each series that has the fix. Every later series has it too.
_FIXED = {(3, 44): 6, (3, 50): 7, (3, 51): 3}
_copied_up_to: dict[Path, int] = {}  # The time of each log's last change, when it was last copied.


def has_wal_reset_bug(version: tuple[int, int, int] = sqlite3.sqlite_version_info) -> bool:
    series, patch = version[:2], version[2]
    return patch < _FIXED[series] if series in _FIXED else series < max(_FIXED)


def checkpoint_if_due(**signal_arguments: object) -> None:
    """Never waits and never raises. If it cannot be done now, a later call does it."""
    if connection.vendor != "sqlite":
        return
    file = Path(connection.settings_dict["NAME"])
    with suppress(OSError, sqlite3.OperationalError):
        log = Path(f"{file}-wal").stat()
        if log.st_size > SQLITE_LOG_BYTES and _copied_up_to.get(file) != log.st_mtime_ns:
            _checkpoint(file)
            _copied_up_to[file] = log.st_mtime_ns


def _checkpoint(file: Path) -> None:
    # A connection cannot make a checkpoint inside its own transaction, so it takes two.
    with _connect(file) as guard, _connect(file) as copier:
        guard.execute("BEGIN IMMEDIATE")
        copier.execute("PRAGMA synchronous=FULL")
        copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def _connect(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(file, timeout=0, isolation_level=None))
