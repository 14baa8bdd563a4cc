"""Small files in which the background jobs say how they fare, for the admin's status page.

They are not rows, because they must be written when the database cannot be, and because a restore
must not bring old ones back.
"""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

LAST_TICK, JOB_FAILED, BACKUP_FAILED = "last-tick", "job-failed-", "backup-failed"
BACKUP_DOWNLOADED = "backup-downloaded"


class Note(NamedTuple):
    at: datetime
    text: str


def write(name: str, text: str = "") -> None:
    """Never raises. On a full disk the file is usually still made, but stays empty."""
    file = _folder() / name
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, exist_ok=True)
        file.write_text(text)
        stamp(file)


def read(name: str) -> Note | None:
    file = _folder() / name
    try:
        return Note(time_of(file), file.read_text())
    except OSError:
        return None


def read_all(prefix: str) -> list[Note]:
    return [note for file in sorted(_folder().glob(f"{prefix}*")) if (note := read(file.name))]


def remove(name: str) -> None:
    with suppress(OSError):
        (_folder() / name).unlink()


def stamp(file: Path) -> None:
    """Date a file by the site's clock. A network drive would otherwise use a clock of its own."""
    now = timezone.now().timestamp()
    with suppress(OSError):
        os.utime(file, (now, now))


def time_of(file: Path) -> datetime:
    return datetime.fromtimestamp(file.stat().st_mtime, UTC)


def _folder() -> Path:
    folder: Path = settings.DATA_DIR / "status"
    return folder
