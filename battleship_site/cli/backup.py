"""Copy the whole site into one file, and check the copy. Games may go on meanwhile."""

import argparse
import sqlite3
from pathlib import Path

from django.db import connection

from battleship_site.backups import databases, saving, seal
from battleship_site.cli import startup
from battleship_site.config import data_folder
from battleship_site.config.environment import SetupProblem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an older backup is replaced")


def run(arguments: argparse.Namespace) -> int:
    file: Path = arguments.file
    startup.load_site()
    startup.require_database()
    try:
        _refuse_to_replace_other_things(file)
        with startup.explaining_database_errors():
            _refuse_later_release()
            try:
                saving.save(file)
            except sqlite3.OperationalError as error:
                raise OSError(0, str(error)) from error
    except OSError as error:
        raise SetupProblem(
            f"No backup was made, as {file} cannot be written ({error.strerror}): choose a "
            "folder that exists, has room and is yours."
        ) from error
    except seal.BadBackup as fault:
        raise SetupProblem(
            f"No backup was made, as the copy {fault}: check the disk, and keep your older backups."
        ) from fault
    print(f"Backed up {data_folder.describe_database()} to {file}, and checked the copy.")
    print("It holds every game key: keep it private.")
    return 0


def _refuse_to_replace_other_things(file: Path) -> None:
    if file.exists() and not (
        file.is_file() and (not file.stat().st_size or seal.is_present(file))
    ):
        raise SetupProblem(f"{file} exists and is not a backup: choose another name.")


def _refuse_later_release() -> None:
    # SQLite is copied page by page, but PostgreSQL through the models that this release knows.
    if connection.vendor != "sqlite" and databases.is_from_later_release(connection):
        raise SetupProblem(
            "The database is from a later release: back it up with that release, or with pg_dump."
        )
