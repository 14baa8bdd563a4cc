"""Run any Django management command on this site."""

import argparse

from django.core.management import execute_from_command_line

from battleship_site.cli import startup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs=argparse.REMAINDER, help="the command and its options")


def run(arguments: argparse.Namespace) -> int:
    startup.load_settings()
    startup.prepare_data_folder()
    execute_from_command_line(["battleship manage", *arguments.words])
    return 0
