"""Run any Django management command on this site."""

import argparse
import sys

from django.core.management import execute_from_command_line

from battleship_site.cli import startup
from battleship_site.config import database_in_use
from battleship_site.config.environment import SetupProblem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs=argparse.REMAINDER, help="the command and its options")


def run(arguments: argparse.Namespace) -> int:
    startup.load_settings()
    startup.prepare_data_folder()
    try:
        database_in_use.refuse_stale_sqlite()
    except SetupProblem as problem:
        # Only a warning, as many of Django's commands never touch the database.
        print(problem, file=sys.stderr)
    execute_from_command_line(["battleship manage", *arguments.words])
    return 0
