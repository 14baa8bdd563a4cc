"""A real game's call-to-phone time on a quiet site, and with the site full of running try-outs.

Each try-out has a phone that follows its feed, and aims again after every call. Both halves play
the same new games. A call's phones are late together, so it takes 100 calls for the p99 to be more
than the slowest call.
"""

import argparse
import asyncio
import random
import sys
import time
from collections import Counter
from typing import Any

from benchmarks.crowd.pages import LivePage, Position, Updates
from benchmarks.crowd.polling import Crowd
from benchmarks.crowd.sites import Row, Sites, ms, parser_for, percentile, run
from benchmarks.crowd.wire import Browser
from benchmarks.live.game import Game

_TARGET = 1.5
_CALLS_A_GAME = 50
_CELLS = [f"{row}{column}" for row in "ABCDEFGHIJ" for column in range(1, 11)]
# All the visitors come from one address, which the throttle would stop, so they skip the form.
# They also skip the pause for reading the board, and each is at its own point between two calls.
_START = """
import datetime, random
from django.utils import timezone
from sessions_app.domain import devices, tryouts
visitors = [devices.device_with(f"{{number:043}}") for number in range({count})]
chance = random.Random(0)
for session in [tryouts.start(visitor, "radio", "en") for visitor in visitors]:
    session.due_at = timezone.now() + datetime.timedelta(seconds=chance.uniform(0, 5))
    session.save(update_fields=["due_at"])
    print(session.code)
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


async def _delays(server: Any, phones: int, calls: int, errors: Counter[str]) -> list[float]:
    delays = []
    for made in range(0, calls, _CALLS_A_GAME):
        async with Game([server], phones, 2) as game:
            await game.register()
            await game.lock()
            for _ in range(min(calls - made, _CALLS_A_GAME)):
                await asyncio.sleep(0.1)
                delays += (await game.call()).delays
        errors += game.figures.errors
    return delays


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
    return ", ".join(ms(percentile(delays, percent)) for percent in (50, 90, 99))


async def _measure(sites: Sites, arguments: argparse.Namespace) -> list[Row]:
    server = sites.of_this_checkout(DJANGO_SETTINGS_MODULE="benchmarks.live.settings")
    crowd = Crowd()
    await _delays(server, 2, 3, crowd.errors)
    alone = await _delays(server, arguments.phones, arguments.calls, crowd.errors)
    visitors = await _visit(server, arguments.tryouts, crowd)
    began, made = time.perf_counter(), _calls_of(visitors)
    beside = await _delays(server, arguments.phones, arguments.calls, crowd.errors)
    pace = len(visitors) * (time.perf_counter() - began) / max(_calls_of(visitors) - made, 1)
    running = sum(not visitor.page.state["outcome"] for visitor in visitors)
    for visitor in visitors:
        visitor.leave()
    errors = [*crowd.errors, *(line for line in server.log.splitlines() if " ERROR " in line)]
    ratio = percentile(beside, 99) / percentile(alone, 99)
    return [
        Row("call to phone, alone: median, p90 and p99", _spread(alone)),
        Row(f"beside {len(visitors)} try-outs, of which {running} lasted", _spread(beside)),
        Row("p99 against alone", f"{ratio:.2f} times", f"within {_TARGET}", ratio <= _TARGET),
        Row("between a try-out's calls, meant to be 5 s", f"{pace:.1f} s"),
        Row("errors", "; ".join(errors) or "none", "none", not errors),
    ]


if __name__ == "__main__":
    parser = parser_for("tryouts", __doc__)
    add = parser.add_argument
    add("--tryouts", type=int, default=200, choices=range(1, 201), metavar="N")
    add("--phones", type=int, default=1000, metavar="N", help="in the real game")
    add("--calls", type=int, default=100, choices=range(2, 201), metavar="N", help="in each half")
    given = parser.parse_args()
    sys.exit(run(given, lambda sites: _measure(sites, given)))
