"""The first steps of every command that needs the site, each failing in one sentence."""

import argparse
import atexit
import gc
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import django
from django.conf import settings
from django.db import Error, connection, connections

from battleship_site.backups import databases
from battleship_site.config import data_folder
from battleship_site.config.environment import SetupProblem, public_url
from battleship_site.config.logs import first_line


def address(text: str) -> str:
    """Reads the value of --url."""
    with suppress(SetupProblem):
        if url := public_url(text):
            return url
    raise argparse.ArgumentTypeError(
        "give the address that players open, with nothing after the host name, such as "
        "https://battleship.example.org"
    )


def load_settings() -> None:
    # The database and its backups hold every game key.
    os.umask(0o077)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "battleship_site.settings")
    # Read one now: Django's own command line would swallow a SetupProblem raised later.
    settings.INSTALLED_APPS  # noqa: B018


def load_site() -> None:
    # What is loaded stays to the end, so the garbage collector need never visit it. That saves a
    # sixth of a short command's time, but leaves the collector unable to close the database.
    gc.disable()
    try:
        load_settings()
        django.setup()
    finally:
        gc.freeze()
        gc.enable()
    atexit.register(connections.close_all)


def prepare_data_folder() -> None:
    data_folder.prepare(settings.DATA_DIR)


def require_database() -> None:
    """For commands that must not quietly work on an empty or outdated site."""
    data_folder.refuse_stale_sqlite()
    name = connection.settings_dict["NAME"]
    with explaining_database_errors():
        missing = connection.vendor == "sqlite" and not Path(name).exists()
        if missing or not databases.applied_migrations(connection):
            raise SetupProblem(
                f"There is no site in {name}: set BATTLESHIP_DATA_DIR or DATABASE_URL as they "
                "are set for `battleship serve`."
            )


def require_current_database() -> None:
    require_database()
    if databases.has_pending_migrations(connection):
        raise SetupProblem(
            "The database is from an earlier release: run `battleship serve` or "
            "`battleship prepare` first."
        )


@contextmanager
def explaining_database_errors() -> Iterator[None]:
    try:
        yield
    except (Error, sqlite3.Error) as error:
        raise SetupProblem(_explain(error)) from error


def _explain(error: Exception) -> str:
    name, cause = connection.settings_dict["NAME"], first_line(error).rstrip(".")
    if connection.vendor == "sqlite":
        return (
            f"The database {name} cannot be used ({cause}): check its permissions and the free "
            "disk space, or put a backup in its place with `battleship restore`."
        )
    return (
        f"The PostgreSQL database {name} cannot be used ({cause}): check DATABASE_URL, and that "
        "PostgreSQL is running."
    )
