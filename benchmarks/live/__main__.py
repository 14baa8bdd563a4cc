"""Play a whole radio game for each size of crowd, on loopback, and print the figures.

The exit status is 1 if a target is missed, and 2 if the run could not be finished.
"""

import argparse
import asyncio
import gc
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from battleship_site.server.open_files import poll_capacity, raise_open_files_limit
from benchmarks.live import report
from benchmarks.live.figures import Figures
from benchmarks.live.game import RUSH, Game, measure_floor
from benchmarks.live.wire import WrongAnswer
from fleets.seeds import SEEDS
from tests.support.postgres import Cluster
from tests.support.server import Server

_STARTED = time.monotonic()


def main() -> int:
    arguments = _parse_arguments()
    gc.disable()  # A pause here would be counted against the server.
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster(durable=True)) if arguments.postgresql else None
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        games = []
        for phones in sorted(set(arguments.phones)):
            server = Server(
                folder / str(phones),
                database_url=cluster and cluster.new_database(),
                env={"DJANGO_SETTINGS_MODULE": "benchmarks.live.settings"},
            )
            stack.callback(server.kill)
            seconds_left = _STARTED + arguments.minutes * 60 - time.monotonic()
            try:
                run = asyncio.wait_for(_measure(server, phones, arguments), seconds_left)
                games.append(asyncio.run(run))
            except (WrongAnswer, OSError) as error:
                reason = str(error) or f"It needs more than {arguments.minutes} minutes."
                print(f"{server.log[-3000:]}\nThe run stopped. {reason}", file=sys.stderr)
                return 2
            gc.collect()
    text, all_met = report.table(games)
    print(text)
    return 0 if all_met else 1


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.live", description=__doc__)
    add = parser.add_argument
    add("--postgresql", action="store_true", help="use a throwaway cluster, not SQLite")
    add("--phones", type=int, nargs="+", default=[40, 1000, 9000], metavar="N", help="the crowds")
    add("--calls", type=int, default=100, metavar="N", help="stop each game after this many")
    add(
        "--idle", type=float, default=25, metavar="SECONDS", help="how long to leave phones waiting"
    )
    add("--minutes", type=float, default=45, metavar="N", help="give up after this long")
    arguments = parser.parse_args()
    if not all(2 <= phones <= len(SEEDS) for phones in arguments.phones):
        parser.error(f"a crowd has 2 to {len(SEEDS):,} phones")
    if arguments.calls < 2 or arguments.idle <= 0 or arguments.minutes <= 0:
        parser.error("give at least 2 calls, and times above 0")
    if not Path("/proc/self/smaps_rollup").exists():
        parser.error("it reads the server's memory from /proc, so it needs Linux")
    most = max(arguments.phones)
    needed = max(most, 7 * min(most, RUSH))  # A loading page has six connections, and its poll.
    if poll_capacity(raise_open_files_limit()) < needed:
        parser.error(f"raise the limit on open files (ulimit -n) to {needed + 1000:,}")
    return arguments


async def _measure(server: Server, phones: int, arguments: argparse.Namespace) -> Figures:
    def say(what: str) -> None:
        print(f"{time.monotonic() - _STARTED:4.0f} s  {phones:,} phones: {what}", file=sys.stderr)

    server.start()
    async with Game(server, 2) as warm_up:
        await warm_up.register()
        await warm_up.lock()
        await warm_up.play(3)
    async with Game(server, phones) as game:
        say("joining")
        await game.register()
        say("the lock")
        await game.lock()
        say("calling")
        await game.play(arguments.calls)
        say("idle")
        await game.wait(arguments.idle)
        say("restarting")
        await game.restart()
        await game.check_histories()
    server.stop()
    game.figures.errors.update(line for line in server.log.splitlines() if " ERROR " in line)
    say("the floor")
    server.launch([sys.executable, "-m", "benchmarks.live.floor", str(server.port)])
    await measure_floor(server.port, game.figures)
    server.stop()
    return game.figures


if __name__ == "__main__":
    sys.exit(main())
