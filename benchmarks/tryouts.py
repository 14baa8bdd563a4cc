"""A real game's call-to-phone time on a quiet site, and with the site full of running try-outs.

Each try-out has a phone that follows its feed, and aims again after every call.
"""

import argparse
import asyncio
import random
import sys
import time
from typing import Any

from benchmarks.crowd.pages import LivePage, Position, Updates
from benchmarks.crowd.polling import Crowd
from benchmarks.crowd.sites import Row, Sites, ms, parser_for, percentile, run
from benchmarks.crowd.wire import Browser
from benchmarks.live.game import Game

_TARGET = 1.5
_CELLS = [f"{row}{column}" for row in "ABCDEFGHIJ" for column in range(1, 11)]
# All the visitors come from one address, which the throttle would stop, so they skip the form.
_START = """
from sessions_app.domain import devices, tryouts
for number in range({count}):
    print(tryouts.start(devices.device_with(f"{{number:043}}"), "radio", "en").code)
"""


class Visitor:
    def __init__(self, port: int, number: int, code: str) -> None:
        self._browser, self._code, self._chance = Browser(port), code, random.Random(number)
        self._browser.cookies |= {"battleship_device": f"{number:043}", "csrftoken": "c" * 32}
        self._aiming: set[asyncio.Task[None]] = set()

    async def open_board(self, crowd: Crowd) -> None:
        path = f"/g/{self._code}/board/"
        board = (await self._browser.get(path)).expect(200).text
        self.page = LivePage(self._browser, path, board, crowd, Updates(), self._after_call)

    def leave(self) -> None:
        self.page.close()
        for task in self._aiming:
            task.cancel()

    def _after_call(self, state: Position, revision: int) -> None:
        task = asyncio.create_task(self._aim(set(state["game"]["calls"])))
        self._aiming.add(task)
        task.add_done_callback(self._aiming.discard)

    async def _aim(self, called: set[str]) -> None:
        await asyncio.sleep(self._chance.uniform(1, 4))
        cell = self._chance.choice([cell for cell in _CELLS if cell not in called])
        fields = {"cell": cell, "own_ship": "1"}
        await self._browser.post(f"/g/{self._code}/aim/", fields, {"HX-Request": "true"})


async def _delays(game: Game, calls: int) -> list[float]:
    before = len(game.figures.moves)
    for _ in range(calls):
        await game.play(1)
        await asyncio.sleep(0.25)
    return [delay for move in game.figures.moves[before:] for delay in move.delays]


async def _visit(server: Any, count: int, crowd: Crowd) -> list[Visitor]:
    codes = (await asyncio.to_thread(server.python, _START.format(count=count))).split()
    visitors = [Visitor(server.port, number, code) for number, code in enumerate(codes)]
    for visitor in visitors:
        await visitor.open_board(crowd)
    while not all(visitor.page.state["game"]["calls"] for visitor in visitors):
        await asyncio.sleep(0.5)
    return visitors


def _calls_of(visitors: list[Visitor]) -> int:
    return sum(len(visitor.page.state["game"]["calls"]) for visitor in visitors)


def _spread(delays: list[float]) -> str:
    return f"median {ms(percentile(delays, 50))}, p99 {ms(percentile(delays, 99))}"


async def _measure(sites: Sites, arguments: argparse.Namespace) -> list[Row]:
    server, crowd = (
        sites.of_this_checkout(DJANGO_SETTINGS_MODULE="benchmarks.live.settings"),
        Crowd(),
    )
    async with Game([server], arguments.phones, 2) as game:
        await game.register()
        await game.lock()
        await _delays(game, 2)
        alone = await _delays(game, arguments.calls)
        visitors = await _visit(server, arguments.tryouts, crowd)
        began, made = time.perf_counter(), _calls_of(visitors)
        beside = await _delays(game, arguments.calls)
        pace = len(visitors) * (time.perf_counter() - began) / max(_calls_of(visitors) - made, 1)
        for visitor in visitors:
            visitor.leave()
    errors = [*crowd.errors, *game.figures.errors]
    errors += [line for line in server.log.splitlines() if " ERROR " in line]
    ratio = percentile(beside, 99) / percentile(alone, 99)
    return [
        Row("call to phone, alone", _spread(alone)),
        Row(f"with {len(visitors)} try-outs running", _spread(beside)),
        Row("p99 against alone", f"{ratio:.2f} times", f"within {_TARGET}", ratio <= _TARGET),
        Row("between a try-out's calls, meant to be 5 s", f"{pace:.1f} s"),
        Row("errors", "; ".join(errors) or "none", "none", not errors),
    ]


if __name__ == "__main__":
    parser = parser_for("tryouts", __doc__)
    add = parser.add_argument
    add("--tryouts", type=int, default=200, choices=range(1, 201), metavar="N")
    add("--phones", type=int, default=1000, metavar="N", help="in the real game")
    add("--calls", type=int, default=25, choices=range(2, 36), metavar="N", help="in each half")
    given = parser.parse_args()
    sys.exit(run(given, lambda sites: _measure(sites, given)))
