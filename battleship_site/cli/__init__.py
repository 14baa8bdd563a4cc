"""The `battleship` command.

Each subcommand but `manage` is a module with a docstring (its help), `run(arguments) -> int` and,
if it takes any, `add_arguments(parser)`. A module must be importable without Django's settings, and
on Windows, where `verify` works. One that needs the site calls `startup.load_site()` first.
"""

import argparse
import sys
from collections.abc import Sequence

from django.core.management import execute_from_command_line

from battleship_site import __version__
from battleship_site.cli import backup, install, prepare, restore, serve, startup, tick, verify
from battleship_site.config import data_folder
from battleship_site.config.environment import SetupProblem

_COMMANDS = {
    "serve": serve,
    "install": install,
    "prepare": prepare,
    "tick": tick,
    "verify": verify,
    "backup": backup,
    "restore": restore,
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words[:1] == ["manage"]:
            return _manage(words[1:])
        arguments = _parser().parse_args(words)
        return int(_COMMANDS[arguments.command].run(arguments))
    except SetupProblem as problem:
        print(problem, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="battleship", description="Run a Radio Battleship site.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        if hasattr(module, "add_arguments"):
            module.add_arguments(command)
    commands.add_parser("manage", help="Run any Django management command on this site.")
    return parser


def _manage(words: list[str]) -> int:
    """Every word is Django's, options and --help included."""
    startup.load_settings()
    startup.prepare_data_folder()
    try:
        data_folder.refuse_stale_sqlite()
    except SetupProblem as problem:
        # Only a warning, as many of Django's commands never touch the database.
        print(problem, file=sys.stderr)
    execute_from_command_line(["battleship manage", *words])
    return 0
