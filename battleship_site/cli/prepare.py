"""Make or upgrade the database and the static files, for a site under another WSGI server.

`battleship serve` and `battleship install` do this by themselves.
"""

import argparse

from django.conf import settings

from battleship_site.cli import startup
from battleship_site.config import database_in_use


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    startup.load_site()
    startup.prepare_data_folder()
    database_in_use.refuse_stale_sqlite()
    from battleship_site.backups import locks
    from battleship_site.cli import provision

    with locks.serving():
        setup_path = provision.provision()
    print(f"The site uses {database_in_use.describe()}.")
    if setup_path:
        print("Create the first admin with this one-time link:")
        print(settings.PUBLIC_URL + setup_path)
    return 0
