"""Replace the site's database, SQLite or PostgreSQL, with a backup. Stop the site first."""

import argparse
from pathlib import Path

from battleship_site.backups import seal
from battleship_site.cli import startup
from battleship_site.config import data_folder
from battleship_site.config.environment import SetupProblem

_INTERRUPTED = (
    "Every unclosed game is stopped, and says why. Hosts must sign in again, and invitations and "
    "password links are void."
)
_COMPARED = (
    "Seats, links and hosts that were revoked since the backup stay revoked. A game that was "
    "closed since can only be restarted or cancelled."
)
_NOT_COMPARED = (
    "There was no later data of this site to read. Revoke again any seat, link or host that was "
    "revoked since the backup, and restart or cancel any game that was closed since."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by `battleship backup`")
    parser.add_argument("--force", action="store_true", help="overwrite a site that has data")
    parser.add_argument(
        "--moved",
        action="store_true",
        help="nothing has happened since the backup: leave games, sign-ins and links as they are",
    )


def run(arguments: argparse.Namespace) -> int:
    file: Path = arguments.file
    if not file.is_file():
        raise SetupProblem(f"There is no file {file}: give the path of a backup.")
    startup.load_site()
    startup.prepare_data_folder()
    try:
        with startup.explaining_database_errors():
            _restore(file, force=arguments.force, moved=arguments.moved)
    except seal.BadBackup as fault:
        raise SetupProblem(f"Nothing was restored: {file} {fault}.") from fault
    except OSError as error:
        raise SetupProblem(
            f"Nothing was restored ({error}): check permissions and the free disk space."
        ) from error
    print("Now start the site again.")
    return 0


def _restore(file: Path, *, force: bool, moved: bool) -> None:
    from battleship_site.backups import locks, nightly, restoring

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
            if kept := restoring.set_aside() if occupied else None:
                print(f"What was there before is kept in {kept}.")
            # The draft is changed first, so that no crash can leave a site without these changes.
            was_compared = not moved and restoring.interrupt(draft, seal.time_of(file), kept)
            if schema := restoring.replace_with(draft):
                print(f"What was there before is kept in the database's schema {schema}.")
            print(f"Restored {file} into {data_folder.describe_database()}.")
            nightly.make_after_restore()
    if not moved:
        print(_INTERRUPTED, _COMPARED if was_compared else _NOT_COMPARED, sep="\n")
