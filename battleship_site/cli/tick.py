"""Resolve the Salvo rounds whose deadline has passed. Run it from cron, every minute.

`battleship serve` does this by itself; only a site under another server needs it.
"""

import argparse

from battleship_site.cli import startup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    startup.load_site()
    startup.require_current_database()
    from salvo.services.clock import tick

    with startup.explaining_database_errors():
        for sentence in tick():
            print(sentence)
    return 0
