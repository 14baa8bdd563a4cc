"""Lock a radio game and make calls for each size of crowd, beside a bare Socket.IO broadcast."""

import argparse
import gc
import sys

from battleship_site.server.process import poll_capacity, raise_open_files_limit
from benchmarks.crowd.sites import Row, Sites, parser_for, run
from benchmarks.live import floor, report
from benchmarks.live.figures import Figures
from benchmarks.live.game import Game
from fleets.seeds import SEEDS


def _parse_arguments() -> argparse.Namespace:
    parser = parser_for("live", __doc__)
    add = parser.add_argument
    add("--phones", type=int, nargs="+", default=[40, 1000, 9000], metavar="N", help="the crowds")
    add("--seated", type=int, default=1000, metavar="N", help="the rest of a crowd only listens")
    add("--calls", type=int, default=15, metavar="N", help="stop each game after this many")
    add("--idle", type=float, default=0, metavar="SECONDS", help="then leave the phones waiting")
    add("--restart", action="store_true", help="then restart the server under them")
    add("--instances", type=int, choices=[1, 2], default=1, help="servers that share the phones")
    arguments = parser.parse_args()
    if arguments.instances > 1 and (
        arguments.idle or arguments.restart or not arguments.postgresql
    ):
        parser.error("two instances need --postgresql, and take neither --idle nor --restart")
    if not all(2 <= phones <= len(SEEDS) for phones in arguments.phones):
        parser.error(f"a crowd has 2 to {len(SEEDS):,} phones")
    if arguments.calls < 2 or arguments.seated < 1:
        parser.error("give at least 2 calls, and 1 seated phone")
    needed = max(arguments.phones) + arguments.seated  # These open a second connection.
    if poll_capacity(raise_open_files_limit()) < needed:
        parser.error(f"raise the limit on open files (ulimit -n) to {needed + 1000:,}")
    return arguments


async def _measure(sites: Sites, arguments: argparse.Namespace) -> list[Row]:
    node = floor.install(sites.folder / "floor")
    rows = []
    for phones in sorted(set(arguments.phones)):
        print(f"Playing with {phones:,} phones.", file=sys.stderr)
        rows += report.rows(await _play(sites, phones, arguments, node))
        gc.collect()
    return rows


async def _play(
    sites: Sites, phones: int, arguments: argparse.Namespace, node: list[str]
) -> Figures:
    server = sites.of_this_checkout(DJANGO_SETTINGS_MODULE="benchmarks.live.settings")
    servers = [server, *(sites.beside(server) for _ in range(arguments.instances - 1))]
    async with Game(servers, 2, 2) as warm_up:
        await warm_up.register()
        await warm_up.lock()
        await warm_up.play(3)
    async with Game(servers, phones, arguments.seated) as game:
        await game.register()
        await game.lock()
        await game.play(arguments.calls)
        if arguments.idle:
            await game.wait(arguments.idle)
        if arguments.restart:
            await game.restart()
        await game.check_histories()
    figures = game.figures
    for each in servers:
        each.stop()
        figures.errors.update(line for line in each.log.splitlines() if " ERROR " in line)
    server.launch([*node, str(server.port)])
    calls = len(figures.moves_of("call", "undo"))
    figures.floor_delays = await floor.delays(server, phones, calls, figures.usual_body)
    server.stop()
    return figures


if __name__ == "__main__":
    given = _parse_arguments()
    sys.exit(run(given, lambda sites: _measure(sites, given)))
