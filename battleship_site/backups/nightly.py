"""The backup that is made every night, and which of the older ones are kept."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from battleship_site.backups import locks, saving, seal
from battleship_site.config.logs import first_line
from battleship_site.upkeep import notes
from common.times import latest_believable

DAILY, WEEKLY = 7, 4
_HOUR = timedelta(hours=3)  # A night's backup is due from this time on, in UTC.
_NAME = re.compile(r"nightly-(\d{4}-\d\d-\d\d)\.backup")
_ON_REQUEST, _AFTER_RESTORE = "on-request.backup", "after-restore.backup"
_AFTER_START, _AFTER_FAILURE = timedelta(seconds=20), timedelta(minutes=10)
_log = logging.getLogger("battleship.backup")


class Schedule:
    """Decides when a running server tries the nightly backup.

    It waits after a start, while phones reconnect, and for longer after a failure.
    """

    def __init__(self) -> None:
        self._since, self._rest = timezone.now(), _AFTER_START

    def run_if_due(self) -> None:
        # The absolute value keeps a clock that was set back from lengthening the rest.
        is_rested = abs(timezone.now() - self._since) >= self._rest
        if is_rested and not (make_if_due() and _is_made()):
            self._since, self._rest = timezone.now(), _AFTER_FAILURE


def make_if_due() -> bool:
    """Make tonight's backup, however late, unless it is there. False if that failed."""
    _redate_files()
    return _is_made() or _make(_file_of(_tonight()), unless_made=True)


def make_now() -> bool:
    """Back up at the admin's request.

    If tonight's backup exists, this writes a separate file, since tonight's may be the last good
    copy.
    """
    return _make(settings.BACKUP_DIR / _ON_REQUEST if _is_made() else _file_of(_tonight()))


def make_after_restore() -> bool:
    """Until this is made, the latest backup is of the site that was replaced."""
    _redate_files()
    return _make(settings.BACKUP_DIR / _AFTER_RESTORE)


def latest() -> Path | None:
    """The newest automatic backup, other than one of a database that a restore replaced."""
    try:
        return max(_files(), key=notes.time_of, default=None)
    except OSError:
        return None


def nights_to_keep(nights: Iterable[date]) -> set[date]:
    """The latest few, and before those the first one of each of a few weeks."""
    ordered = sorted(nights)
    first_of_week: dict[tuple[int, int], date] = {}
    for night in ordered[:-DAILY]:
        first_of_week.setdefault(night.isocalendar()[:2], night)
    return {*ordered[-DAILY:], *list(first_of_week.values())[-WEEKLY:]}


def _files() -> list[Path]:
    patterns = ("nightly-*.backup", "before-upgrade-*.backup", _ON_REQUEST, _AFTER_RESTORE)
    found = (file for pattern in patterns for file in settings.BACKUP_DIR.glob(pattern))
    return [file for file in found if file.is_file()]


def _redate_files() -> None:
    """A backup that was made while the clock was ahead counts as made now."""
    with suppress(OSError):
        for file in _files():
            if notes.time_of(file) > latest_believable(timezone.now()):
                notes.stamp(file)


def _make(file: Path, *, unless_made: bool = False) -> bool:
    try:
        with locks.one_at_a_time(settings.DATA_DIR / "backing-up.lock"):
            if unless_made and _is_made():  # Another worker got there first.
                return True
            saving.save_in_backup_folder(file)
            _remove_old()
    except Exception as error:  # Whatever the cause, the admin must hear that there is no backup.
        cause = _cause_of(error)
        _log.error("No backup could be made in %s: %s", settings.BACKUP_DIR, cause)
        notes.write(notes.BACKUP_FAILED, cause)
        return False
    _log.info("Backed up to %s, and checked the copy.", file)
    notes.remove(notes.BACKUP_FAILED)
    return True


def _cause_of(error: Exception) -> str:
    if isinstance(error, seal.BadBackup):
        return f"the copy {error}"
    return error.strerror if isinstance(error, OSError) and error.strerror else first_line(error)


def _remove_old() -> None:
    nights = set()
    for file in settings.BACKUP_DIR.iterdir():
        if found := _NAME.fullmatch(file.name):
            with suppress(ValueError):
                nights.add(date.fromisoformat(found[1]))
    # Files from the future were made while the clock was wrong, and must not push real ones out.
    nights = {night for night in nights if night <= _tonight()}
    for night in nights - nights_to_keep(nights):
        _file_of(night).unlink()


def _is_made() -> bool:
    """A file with tonight's name and an earlier time was named by a wrong clock."""
    file = _file_of(_tonight())
    try:
        return file.is_file() and _night_of(notes.time_of(file)) >= _tonight()
    except OSError:
        return False


def _tonight() -> date:
    return _night_of(timezone.now())


def _night_of(moment: datetime) -> date:
    return (moment - _HOUR).date()


def _file_of(night: date) -> Path:
    return Path(settings.BACKUP_DIR, f"nightly-{night}.backup")
