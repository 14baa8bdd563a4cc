"""Make or upgrade the database and the static files, for a site under another WSGI server.

`battleship serve` and `battleship install` do this by themselves.
"""

import argparse
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection

from battleship_site.backups import databases, saving, seal
from battleship_site.cli import startup
from battleship_site.config import data_folder
from battleship_site.config.environment import SetupProblem


def run(arguments: argparse.Namespace) -> int:
    with prepared_site() as setup_path:
        print(f"The site uses {data_folder.describe_database()}.")
    if setup_path:
        print("Create the first admin with this one-time link:")
        print(settings.PUBLIC_URL + setup_path)
    return 0


@contextmanager
def prepared_site() -> Iterator[str | None]:
    """Yields the path of the set-up link if it needs an admin. No restore can begin meanwhile."""
    startup.load_site()
    startup.prepare_data_folder()
    data_folder.refuse_stale_sqlite()
    from accounts.domain import invitations
    from battleship_site.backups import locks

    with locks.serving():
        str(settings.SECRET_KEY)  # Made on first use, which should not be in the middle of a game.
        with startup.explaining_database_errors(), locks.migrating():
            _migrate()
            data_folder.remember_database()
            _create_admin()
            call_command("clearsessions")
            setup_path = invitations.setup_path()
        if not settings.DEBUG:
            _collect_static()
        yield setup_path


def _migrate() -> None:
    # Django accepts an older SQLite, but a join must learn the ids of the rows that it adds.
    if not connection.features.can_return_columns_from_insert:
        raise SetupProblem(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the site needs 3.35 or later: "
            "use a Python with a newer one, or set DATABASE_URL to a PostgreSQL database."
        )
    if databases.is_from_later_release(connection):
        raise SetupProblem(
            "The database is from a later release: install that release again, or restore the "
            "backup that was made before the upgrade."
        )
    if databases.applied_migrations(connection) and databases.has_pending_migrations(connection):
        _back_up()
    # This runs even with nothing pending, to put the triggers back if an upgrade was cut short.
    call_command("migrate", interactive=False, verbosity=0)


def _back_up() -> None:
    try:
        file = saving.save_automatically("before-upgrade")
    except (OSError, sqlite3.OperationalError) as error:
        raise SetupProblem(
            f"The database was not upgraded, as no backup could be made in {settings.BACKUP_DIR} "
            f"({error}): put that right, or set BATTLESHIP_BACKUP_DIR to another folder."
        ) from error
    except seal.BadBackup as fault:
        raise SetupProblem(
            f"The database {fault}, so it was not upgraded: put a backup in its place with "
            "`battleship restore`."
        ) from fault
    print(f"Upgrading the database. It has been backed up to {file}.", flush=True)


def _create_admin() -> None:
    from accounts.domain import invitations

    username = os.environ.get("BATTLESHIP_ADMIN_USER", "")
    password = os.environ.pop("BATTLESHIP_ADMIN_PASSWORD", "")
    if not (username or password) or invitations.setup_path() is None:
        return
    if not (username and password):
        raise SetupProblem(
            "Set both BATTLESHIP_ADMIN_USER and BATTLESHIP_ADMIN_PASSWORD, or neither."
        )
    try:
        if invitations.create_first_admin(username, password):
            print(f"Created the admin {username}.", flush=True)
    except ValidationError as error:
        raise SetupProblem(
            "Change BATTLESHIP_ADMIN_USER or BATTLESHIP_ADMIN_PASSWORD: " + " ".join(error.messages)
        ) from error


def _collect_static() -> None:
    """Hash and compress the static files, once for each version of them."""
    from battleship_site.backups import locks

    root = Path(settings.STATIC_ROOT)
    finished = root / ".finished"
    if finished.exists():
        return
    try:
        root.parent.mkdir(parents=True, exist_ok=True)
        with locks.one_at_a_time(root.parent / "collecting.lock"):
            if not finished.exists():
                shutil.rmtree(root, ignore_errors=True)
                call_command("collectstatic", interactive=False, verbosity=0)
                finished.touch()
    except OSError as error:
        raise data_folder.unusable(root.parent, error) from error
