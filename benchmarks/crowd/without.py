"""The `battleship` command with one of the server's tricks switched off, to show what it is worth.

python -m benchmarks.crowd.without TRICK serve ...
"""

import sys
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

_SERVER = "battleship_site.server"


async def _no_file(*arguments: object) -> None:
    return None


# Each makes a patch, which is never taken off again.
TRICKS: dict[str, Callable[[], Any]] = {
    "direct-line": lambda: patch(f"{_SERVER}.protocol._DirectLine", lambda cycle: None),
    "poll-wait": lambda: patch(f"{_SERVER}.longpoll.channel.TOLD_IN_A_MILLISECOND", float("inf")),
    "give-way": lambda: patch(
        f"{_SERVER}.application.Front.__init__.__kwdefaults__", _timings(give_way=0)
    ),
    "right-of-way": lambda: patch("common.right_of_way.LONGEST_WAIT_SECONDS", 0),
    "kept-files": lambda: patch(f"{_SERVER}.files.KeptFiles.find", _no_file),
    "switch-interval": lambda: patch(f"{_SERVER}.process.SWITCH_SECONDS", sys.getswitchinterval()),
}


def _timings(**changes: float) -> dict[str, Any]:
    from battleship_site.server.longpoll.feed import Timings

    return {"timings": Timings(**changes)}


if __name__ == "__main__":
    from battleship_site.cli import main

    TRICKS[sys.argv[1]]().start()
    sys.exit(main(sys.argv[2:]))
