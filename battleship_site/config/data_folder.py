"""The folder that holds a site's SQLite database, its secret and its automatic backups."""

import os
import secrets
import tempfile
from pathlib import Path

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
