"""Replace the site's database, SQLite or PostgreSQL, with a backup. Stop the site first."""

import argparse
from pathlib import Path

from battleship_site.backups import seal
from battleship_site.cli import startup
from battleship_site.config import database_in_use
from battleship_site.config.environment import SetupProblem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by `battleship backup`")
    parser.add_argument("--force", action="store_true", help="overwrite a site that has data")


def run(arguments: argparse.Namespace) -> int:
    file: Path = arguments.file
    if not file.is_file():
        raise SetupProblem(f"There is no file {file}: give the path of a backup.")
    startup.load_site()
    startup.prepare_data_folder()
    try:
        with startup.explaining_database_errors():
            _restore(file, force=arguments.force)
    except seal.BadBackup as fault:
        raise SetupProblem(f"Nothing was restored: {file} {fault}.") from fault
    except OSError as error:
        raise SetupProblem(
            f"Nothing was restored ({error}): check permissions and the free disk space."
        ) from error
    print(f"Restored {file} into {database_in_use.describe()}.")
    print("Every unclosed game's log says so, and all hosts have been signed out.")
    print("Accounts are as they were then: deactivate again any host who has been since.")
    print("Start the site with `battleship serve`.")
    return 0


def _restore(file: Path, *, force: bool) -> None:
    from battleship_site.backups import locks, restoring

    with restoring.unpacked(file) as draft:
        if restoring.is_another_sites():
            raise SetupProblem(
                "That database holds another application's tables: point DATABASE_URL at an "
                "empty one."
            )
        occupied = restoring.is_occupied()
        if occupied and not force:
            raise SetupProblem("This site already holds data: add --force to overwrite it.")
        with locks.restoring():
            if occupied and (kept := restoring.set_aside()):
                print(f"What was there before is kept in {kept}.")
            restoring.replace_with(draft)
