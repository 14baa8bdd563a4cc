"""Which database this site is on, so that a forgotten DATABASE_URL cannot bring an old one back."""

import os
from pathlib import Path

from django.conf import settings
from django.db import connection

from battleship_site.config import data_folder
from battleship_site.config.environment import SetupProblem


def describe() -> str:
    """Such as "the SQLite database /data/battleship.sqlite3". It never holds a password."""
    config = connection.settings_dict
    place = f" on {config['HOST']}:{config['PORT'] or 5432}" if config["HOST"] else ""
    return f"the {connection.display_name} database {config['NAME']}{place}"


def remember() -> None:
    """Note that the site's present records are in the database that is configured now."""
    try:
        if connection.vendor == "sqlite":
            _marker().unlink(missing_ok=True)
        elif _moved_to() != describe():
            _marker().write_text(describe())
    except OSError as error:
        raise data_folder.unusable(settings.DATA_DIR, error) from error


def refuse_stale_sqlite() -> None:
    is_by_default = connection.vendor == "sqlite" and not os.environ.get("DATABASE_URL")
    if is_by_default and (note := settings.DATA_DIR / data_folder.MOVED).exists():
        raise SetupProblem(
            f"This site has moved to {note.read_text()}, where it runs as a service: use `sudo "
            f"battleship` for its commands, or delete {note} to use the old copy as it is."
        )
    if is_by_default and _marker().exists():
        raise SetupProblem(
            f"This site has moved to {_moved_to()}, so its SQLite file is out of date: set "
            "DATABASE_URL, or go back to SQLite by restoring a fresh backup, or delete "
            f"{_marker()} to use the file as it is."
        )


def _moved_to() -> str:
    return _marker().read_text() if _marker().exists() else ""


def _marker() -> Path:
    file: Path = settings.DATA_DIR / data_folder.MOVED_TO_POSTGRESQL
    return file
