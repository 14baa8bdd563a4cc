"""Put the site on the internet. Run the same command again to upgrade it."""

import argparse
from pathlib import Path

from battleship_site.cli import startup
from battleship_site.config.environment import SetupProblem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    places = parser.add_subparsers(dest="place", required=True)
    on_server = places.add_parser("server", help="on Debian or Ubuntu, with systemd and Caddy")
    shared = places.add_parser("passenger", help="on shared hosting, such as cPanel's")
    shared.add_argument("folder", type=Path, metavar="FOLDER", help="cPanel's “application root”")
    for place in (on_server, shared):
        place.add_argument(
            "--url", type=startup.address, required=True, help="the address that players open"
        )
        place.add_argument("--dry-run", action="store_true", help="print the steps, and do none")


def run(arguments: argparse.Namespace) -> int:
    from battleship_site.install import passenger, server
    from battleship_site.install.machine import Machine

    try:
        if arguments.place == "server":
            server.install(arguments.url, Machine(), dry_run=arguments.dry_run)
        else:
            passenger.install(arguments.url, arguments.folder, dry_run=arguments.dry_run)
    except OSError as error:  # While the steps were being planned.
        raise SetupProblem(f"Nothing was changed ({error}): check the permissions.") from error
    return 0
