"""Putting a backup in the place of the site's database."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session as SignIn
from django.db import DatabaseError, connection, transaction

from accounts.models import User
from battleship_site.backups import rows, saving, schema, seal
from battleship_site.backups.events import Restored
from battleship_site.config import database_in_use
from sessions_app.models import Session, triggers
from sessions_app.queries import feed
from sessions_app.services.change import changing, emit


@contextmanager
def unpacked(file: Path) -> Iterator[Path]:
    """A checked copy of the backup, migrated to this release. Raises `BadBackup`."""
    folder = _sqlite_file().parent if connection.vendor == "sqlite" else settings.DATA_DIR
    with saving.draft_in(folder) as draft:
        shutil.copyfile(file, draft)
        seal.check(draft)
        seal.remove(draft)
        with rows.opened(draft) as database:
            if schema.is_from_later_release(database):
                raise seal.BadBackup("is from a later release than this one")
            rows.migrate(database)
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
    """Keep what is about to be replaced, and say where. None if that cannot be done."""
    if connection.vendor != "sqlite":
        is_later = schema.is_from_later_release(connection)
        return None if is_later else saving.save_automatically("before-restore")
    try:
        return saving.save_automatically("before-restore")
    except (DatabaseError, sqlite3.DatabaseError, seal.BadBackup):
        folder = Path(tempfile.mkdtemp(prefix="damaged-", dir=settings.BACKUP_DIR))
        for part in filter(Path.exists, [_sqlite_file(), *_sqlite_journals()]):
            shutil.copy(part, folder)
        return folder


def replace_with(draft: Path) -> None:
    # The draft is changed first, so that no crash can leave a restored site without these changes.
    with rows.as_the_sites_database(draft):
        _mark_as_restored()
    if connection.vendor == "sqlite":
        connection.close()
        for journal in _sqlite_journals():
            journal.unlink(missing_ok=True)
        saving.put_in_place(draft, _sqlite_file())
    else:
        with rows.opened(draft) as source, transaction.atomic():
            _drop_our_tables()
            rows.migrate(connection)
            triggers.remove(connection)
            rows.copy(apps, source, connection)
            triggers.install(connection)
    database_in_use.remember()


@transaction.atomic
def _mark_as_restored() -> None:
    feed.renew_epochs()
    # A restore can take moves back, so every game that may still change gets a public trace of it.
    for session in Session.objects.filter(closed_at=None):
        with changing(session) as fresh:
            emit(fresh, Restored())
    # A sign-in from the backup may belong to a host who has since been signed out or deactivated.
    SignIn.objects.all().delete()


def _drop_our_tables() -> None:
    triggers.remove(connection)
    with connection.cursor() as cursor:
        for table in _tables_named_like_ours():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")


def _tables_named_like_ours() -> list[str]:
    """They are found by prefix, so that the tables of another release count too."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs() if app.models))
    return [table for table in connection.introspection.table_names() if table.startswith(prefixes)]


def _sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def _sqlite_journals() -> list[Path]:
    return [Path(f"{_sqlite_file()}-{suffix}") for suffix in ("wal", "shm", "journal")]
