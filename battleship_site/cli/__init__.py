"""The `battleship` command.

Each subcommand is a module with a docstring (its help), `add_arguments(parser)` and
`run(arguments) -> int`. A module must be importable without Django's settings; one that needs
the site calls `startup.load_site()` first.
"""

import argparse
import sys
from collections.abc import Sequence

from battleship_site import __version__
from battleship_site.cli import backup, manage, restore, serve, tick, verify
from battleship_site.config.environment import SetupProblem

_COMMANDS = {
    "serve": serve,
    "tick": tick,
    "verify": verify,
    "backup": backup,
    "restore": restore,
    "manage": manage,
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words[:1] == ["manage"]:
            # Every word after it is Django's, options and --help included.
            return manage.run(argparse.Namespace(words=words[1:]))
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
        module.add_arguments(commands.add_parser(name, help=summary, description=module.__doc__))
    return parser
