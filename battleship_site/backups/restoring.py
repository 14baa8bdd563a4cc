"""Putting a backup in the place of the site's database."""

import logging
import shutil
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session as SignIn
from django.db import DatabaseError, connection, transaction
from django.db.models import Max
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import Invitation, User
from battleship_site.backups import databases, revocations, saving, seal
from battleship_site.config import data_folder
from battleship_site.config.logs import first_line
from outbox.models import PUSH, Delivery
from series.models import Series
from sessions_app.domain import tryouts
from sessions_app.domain.autopilot import Halt, hand_back
from sessions_app.domain.change import changing, emit
from sessions_app.domain.interruptions import Restored
from sessions_app.domain.lifecycle import pause_in_change
from sessions_app.models import LogEntry, Notice, Pairing, Session, triggers
from sessions_app.models.hosted import new_epoch

_UNREADABLE = (DatabaseError, sqlite3.DatabaseError, seal.BadBackup)
_log = logging.getLogger("battleship.backup")


@contextmanager
def unpacked(file: Path) -> Iterator[Path]:
    """A checked copy of the backup, migrated to this release. Raises `BadBackup`."""
    folder = _sqlite_file().parent if connection.vendor == "sqlite" else settings.DATA_DIR
    with saving.draft_in(folder) as draft:
        shutil.copyfile(file, draft)
        seal.check(draft)
        seal.remove(draft)
        with databases.opened(draft) as database:
            if databases.is_from_later_release(database):
                raise seal.BadBackup("is from a later release than this one")
            databases.migrate(database)
        yield draft


def is_occupied() -> bool:
    """Whether there is anything to lose. A site with no hosts has no sessions either."""
    try:
        tables = connection.introspection.table_names()
        return User._meta.db_table in tables and User.objects.exists()
    except DatabaseError:
        if connection.vendor == "sqlite":
            return True  # Damaged, and perhaps still worth something to its owner.
        raise


def is_another_sites() -> bool:
    """Whether the database has tables with names like ours, but is not one of ours."""
    if connection.vendor == "sqlite":
        return False
    tables = _tables_named_like_ours()
    return bool(tables) and Session._meta.db_table not in tables


def set_aside() -> Path | None:
    """Keep what is about to be replaced, and say where.

    None for a later release's PostgreSQL database, whose tables this release cannot read into a
    file. `replace_with` keeps those in a schema.
    """
    if connection.vendor != "sqlite":
        is_later = databases.is_from_later_release(connection)
        return None if is_later else saving.save_automatically("before-restore")
    try:
        return saving.save_automatically("before-restore")
    except _UNREADABLE:
        folder = Path(tempfile.mkdtemp(prefix="damaged-", dir=settings.BACKUP_DIR))
        for part in filter(Path.exists, [_sqlite_file(), *_sqlite_journals()]):
            shutil.copy(part, folder)
        return folder


def interrupt(draft: Path, made_at: datetime | None, kept: Path | None) -> bool:
    """Stop the draft's games and take back its access (R14), before it becomes the site.

    Returns whether it could be compared with the data that it replaces, which is `kept` there.
    """
    with ExitStack() as stack:
        has_replaced = _attach_replaced(stack, kept)
        stack.enter_context(databases.as_the_sites_database(draft))
        went_back_to = made_at or _time_of_last_event()
        # No host could resume one.
        tryouts.discard(Session.objects.tryouts())
        revealed = _carry_revocations() if has_replaced else None
        with transaction.atomic():
            _void_ways_in()
            stop_games(went_back_to, revealed or ())
    return revealed is not None


def replace_with(draft: Path) -> str | None:
    """Returns the name of the schema in which it keeps a later release's tables, if any."""
    kept_in = None
    if connection.vendor == "sqlite":
        connection.close()
        for journal in _sqlite_journals():
            journal.unlink(missing_ok=True)
        saving.put_in_place(draft, _sqlite_file())
    else:
        with databases.opened(draft) as source, transaction.atomic():
            triggers.remove(connection)
            if databases.is_from_later_release(connection):
                kept_in = f"before_restore_{timezone.now():%Y%m%d_%H%M%S}"
                _execute(f"CREATE SCHEMA {kept_in}")
            for table in map(connection.ops.quote_name, _tables_named_like_ours()):
                if kept_in:
                    _execute(f"ALTER TABLE {table} SET SCHEMA {kept_in}")
                else:
                    _execute(f"DROP TABLE {table} CASCADE")
            databases.migrate(connection)
            triggers.remove(connection)
            databases.copy_rows(apps, source, connection)
            triggers.install(connection)
    data_folder.remember_database()
    return kept_in


def stop_games(went_back_to: datetime, revealed: Collection[int]) -> None:
    """`revealed` has the ids of the sessions whose fleets have been shown since the backup."""
    # Revisions that pages and caches have seen may now come to mean other states.
    for model in (Session, Series):
        model.objects.update(epoch=new_epoch())
    # Notifications that were waiting then have very likely been sent since.
    Delivery.objects.filter(action=PUSH).drop()
    for session in Session.objects.filter(closed_at=None):
        with changing(session, even_closed=True) as fresh, translation.override(session.language):
            fresh.fleets_revealed |= fresh.pk in revealed
            _stop(fresh, went_back_to)


def _stop(session: Session, went_back_to: datetime) -> None:
    session.registration_open = False
    hand_back(session, None, Halt.RESTORE)
    if session.is_locked and not session.is_paused:
        pause_in_change(session, None, _("The site was restored from a backup."))
        # On resuming, Salvo's players get back the time that they had left then.
        session.paused_at = min(went_back_to, timezone.now())
    event = Restored(went_back_to.isoformat(), session.time_zone, session.fleets_revealed)
    emit(session, event)
    # Pages show one notice, so the hosts' own goes on in this one.
    hosts = session.notices_in_force().filter(by__isnull=False).last()
    text = f"{event.sentence()} {hosts.text if hosts else ''}"
    Notice.objects.create(session=session, text=text.strip())


def _void_ways_in() -> None:
    """Any sign-in, password link, invitation or pairing may have been used or revoked since."""
    now = timezone.now()
    SignIn.objects.all().delete()
    User.objects.update(access_ended_at=now)
    Invitation.objects.filter(accepted_at=None, revoked_at=None).update(revoked_at=now)
    Pairing.objects.all().delete()


def _attach_replaced(stack: ExitStack, kept: Path | None) -> bool:
    """Open the site's present data as a second database, with this release's tables if need be."""
    try:
        if not databases.applied_migrations(connection):
            return False
        if kept and kept.is_file() and databases.has_pending_migrations(connection):
            copy = stack.enter_context(unpacked(kept))
            stack.enter_context(databases.opened(copy, revocations.REPLACED))
        else:
            stack.enter_context(databases.attached(connection.copy(revocations.REPLACED)))
    except _UNREADABLE:
        return False
    return True


def _carry_revocations() -> set[int] | None:
    """Returns the ids of the sessions that have been revealed, or None if there is no telling."""
    try:
        with transaction.atomic():
            if not revocations.is_same_site():
                return None
            revocations.carry_over()
            return revocations.revealed_sessions()
    except _UNREADABLE as error:
        _log.warning("The data being replaced cannot be read: %s", first_line(error))
        return None


def _time_of_last_event() -> datetime:
    """For a backup that does not say when it was made. It has nothing later than this."""
    last: datetime | None = LogEntry.objects.aggregate(last=Max("created_at"))["last"]
    return last or timezone.now()


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)


def _tables_named_like_ours() -> list[str]:
    """They are found by their apps' names, so that the tables of another release count too."""
    labels = {app.label for app in apps.get_app_configs() if app.models}
    labels |= {label for label, _migration in databases.applied_migrations(connection)}
    prefixes = tuple(f"{label}_" for label in ("django", *labels))
    return [table for table in connection.introspection.table_names() if table.startswith(prefixes)]


def _sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def _sqlite_journals() -> list[Path]:
    return [Path(f"{_sqlite_file()}-{suffix}") for suffix in ("wal", "shm", "journal")]
