"""Where a site's data is: the folder with its SQLite database, its secret and its backups.

If the records have gone elsewhere, a note in the folder says so. Then a forgotten DATABASE_URL
cannot bring an old database back.
"""

import os
import secrets
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import connection

from battleship_site.config import release
from battleship_site.config.environment import SetupProblem

SECRET_FILE = "secret-key"
SQLITE_FILE = "battleship.sqlite3"
# These two files say where a site's records have gone.
MOVED, MOVED_TO_POSTGRESQL = "moved-away", "moved-to-postgresql"


def location() -> Path:
    default = (release.ROOT if release.IN_CHECKOUT else Path.cwd()) / "data"
    return Path(os.environ.get("BATTLESHIP_DATA_DIR") or default).expanduser().absolute()


def backup_location(data_folder: Path) -> Path:
    chosen = os.environ.get("BATTLESHIP_BACKUP_DIR")
    return Path(chosen).expanduser().absolute() if chosen else data_folder / "backups"


def holds_site(folder: Path) -> bool:
    def has(name: str) -> bool:
        return os.access(folder / name, os.F_OK)

    return (has(SQLITE_FILE) or has(MOVED_TO_POSTGRESQL)) and not has(MOVED)


def prepare(folder: Path) -> None:
    """Make the folder, private to this user, and make sure that files can be written in it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise unusable(folder, error) from error


def unusable(folder: Path, error: OSError) -> SetupProblem:
    return SetupProblem(
        f"The data folder {folder} cannot be written to ({error.strerror}): "
        "put that right, or set BATTLESHIP_DATA_DIR to another folder."
    )


def secret(folder: Path) -> str:
    """The site's secret key, made on first use."""
    file = folder / SECRET_FILE
    try:
        if not file.exists():
            prepare(folder)
            _write_secret(file)
        key = file.read_text(errors="replace").strip()
    except OSError as error:
        raise unusable(folder, error) from error
    if not key:
        raise SetupProblem(f"{file} is empty: delete it, and a new secret key will be made.")
    return key


def _write_secret(file: Path) -> None:
    # The file appears whole or not at all, and of two processes starting together one wins.
    handle, name = tempfile.mkstemp(dir=file.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "w") as stream:
            stream.write(secrets.token_urlsafe(50) + "\n")
            stream.flush()
            os.fsync(handle)
        try:
            file.hardlink_to(draft)
        except FileExistsError:
            pass
        except OSError:  # Memory sticks and some shared folders have no hard links.
            draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def describe_database() -> str:
    """Such as "the SQLite database /data/battleship.sqlite3". It never holds a password."""
    config = connection.settings_dict
    place = f" on {config['HOST']}:{config['PORT'] or 5432}" if config["HOST"] else ""
    return f"the {connection.display_name} database {config['NAME']}{place}"


def remember_database() -> None:
    """Note that the site's present records are in the database that is configured now."""
    note = settings.DATA_DIR / MOVED_TO_POSTGRESQL
    try:
        if connection.vendor == "sqlite":
            note.unlink(missing_ok=True)
        elif not note.exists() or note.read_text() != describe_database():
            note.write_text(describe_database())
    except OSError as error:
        raise unusable(settings.DATA_DIR, error) from error


def refuse_stale_sqlite() -> None:
    is_by_default = connection.vendor == "sqlite" and not os.environ.get("DATABASE_URL")
    if is_by_default and (note := settings.DATA_DIR / MOVED).exists():
        raise SetupProblem(
            f"This site has moved to {note.read_text()}, where it runs as a service: use `sudo "
            f"battleship` for its commands, or delete {note} to use the old copy as it is."
        )
    if is_by_default and (note := settings.DATA_DIR / MOVED_TO_POSTGRESQL).exists():
        raise SetupProblem(
            f"This site has moved to {note.read_text()}, so its SQLite file is out of date: set "
            "DATABASE_URL, or go back to SQLite by restoring a fresh backup, or delete "
            f"{note} to use the file as it is."
        )
