"""An empty SQLite database with every table, made once and then copied."""

import fcntl
import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import django

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".pytest_cache"


def copy_to(path):
    Path(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    shutil.copy(_original(), path)


@cache
def _original():
    """Named after the migrations, so that a change to any of them makes a new one."""
    digest = hashlib.sha256(django.__version__.encode())
    for file in sorted(ROOT.glob("*/migrations/*.py")):
        digest.update(file.name.encode() + file.read_bytes())
    original = CACHE / "migrated" / f"{digest.hexdigest()[:16]}.sqlite3"
    original.parent.mkdir(parents=True, exist_ok=True)
    with (original.parent / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not original.exists():
            _migrate(original.with_suffix(".part")).rename(original)
    return original


def _migrate(path):
    ours = ("BATTLESHIP_", "DJANGO_", "DATABASE_URL")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "battleship_site", "manage", "migrate", "--verbosity", "0"]
        subprocess.run(command, cwd=ROOT, env=env | {"BATTLESHIP_DATA_DIR": folder}, check=True)
        made = Path(folder) / "battleship.sqlite3"
        with closing(sqlite3.connect(made)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.copy(made, path)
    return path
