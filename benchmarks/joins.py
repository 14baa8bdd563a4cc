"""The server's processor time for one join, and a rush of joins.

A join is a new phone's announcement page, its form, its board and all their static files. With
--without, two servers take turns, so that both meet the same changes in the machine's speed.
"""

import argparse
import asyncio
import sys
import time
from itertools import count
from typing import Any

from benchmarks.crowd import processes
from benchmarks.crowd.pages import Files, hidden_fields
from benchmarks.crowd.sites import Row, Sites, announce, ms, parser_for, run, sign_in
from benchmarks.crowd.wire import Browser
from benchmarks.rig.server import ROOT

_TURNS, _JOINS_A_TURN = 8, 25


class Lobby:
    def __init__(self, server: Any, code: str) -> None:
        self.seconds = 0.0
        self.files = self.bytes = 0
        self._server, self._path, self._numbers = server, f"/g/{code}/", count(1)

    @classmethod
    async def on(cls, server: Any) -> "Lobby":
        lobby = cls(server, await announce(await sign_in(Browser(server.port))))
        for _ in range(10):  # These load the templates and fill the caches.
            await lobby.join()
        return lobby

    async def join(self) -> None:
        browser, files = Browser(self._server.port), Files()
        page = (await browser.get(self._path)).expect(200).text
        await files.load_for(browser, page)
        form = {**hidden_fields(page), "name": f"Player {next(self._numbers)}"}
        (await browser.post(f"{self._path}join/", form)).expect(302)
        await files.load_for(browser, (await browser.get(f"{self._path}board/")).expect(200).text)
        browser.close_idle()
        self.files, self.bytes = len(files), browser.received

    async def take_turn(self) -> None:
        with processes.ProcessorTime(self._server) as used:
            for _ in range(_JOINS_A_TURN):
                await self.join()
        self.seconds += used.seconds / (_TURNS * _JOINS_A_TURN)


async def _measure(sites: Sites, arguments: argparse.Namespace) -> list[Row]:
    usual = await Lobby.on(sites.running(["battleship_site"], PYTHONPATH=str(ROOT)))
    others = [await Lobby.on(sites.of_this_checkout())] if arguments.without else []
    for _ in range(_TURNS):
        for lobby in (usual, *others):
            await lobby.take_turn()
    rows = [
        Row("one join", f"{ms(usual.seconds)}, with {usual.files} static files"),
        Row("a first load", f"{usual.bytes / 1000:.0f} kB", "under 100 kB", usual.bytes < 100_000),
        *(Row(f"one join without {arguments.without}", ms(each.seconds)) for each in others),
    ]
    if arguments.rush:
        started = time.perf_counter()
        await asyncio.gather(*(usual.join() for _ in range(1000)))
        seconds = time.perf_counter() - started
        rows.append(Row("1,000 join at once", f"{seconds:.1f} s", "within 20 s", seconds <= 20))
    return rows


if __name__ == "__main__":
    parser = parser_for("joins", __doc__)
    parser.add_argument("--rush", action="store_true", help="then let 1,000 join at once")
    given = parser.parse_args()
    sys.exit(run(given, lambda sites: _measure(sites, given)))
