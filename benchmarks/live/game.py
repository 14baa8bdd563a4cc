"""One game, from its announcement through its lock to its calls."""

import asyncio
import json
import statistics
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from benchmarks.crowd import processes
from benchmarks.crowd.polling import until
from benchmarks.crowd.sites import add_players
from benchmarks.crowd.wire import Browser
from benchmarks.live.figures import Figures, Move
from benchmarks.live.organizer import Organizer, Timed, timed
from benchmarks.live.phones import Players

_UNDO_EVERY = 10


class Game:
    def __init__(self, servers: Sequence[Any], phones: int, seated: int) -> None:
        """Only `seated` phones join. The host adds the rest, which follow as listeners.

        The host uses the first server, and the phones use them all.
        """
        self.figures = Figures(phones)
        self._seated = min(phones, seated)
        self._server, self._ports = servers[0], [server.port for server in servers]
        self._organizer = Organizer(self._server.port)

    async def __aenter__(self) -> "Game":
        await self._organizer.announce()
        self._players = Players(self._ports, self._organizer.code)
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._players.leave()
        self._organizer.close()
        figures, updates = self.figures, self._players.updates
        figures.errors += self._players.errors + self._organizer.crowd.errors
        figures.advice_seconds = self._organizer.advice_seconds
        figures.largest_update = updates.largest
        figures.usual_body = statistics.median_low(updates.body_sizes or [0])

    async def register(self) -> None:
        if listeners := self.figures.phones - self._seated:
            await add_players(self._server, self._organizer.code, listeners)
        await self._players.join(self._seated)
        await self._players.listen(listeners)

    async def lock(self) -> None:
        await self._move("lock", self._organizer.lock)

    async def call(self) -> Move:
        return await self._move("call", self._organizer.call)

    async def play(self, calls: int) -> None:
        organizer = self._organizer
        for number in range(1, calls + 1):
            if number % _UNDO_EVERY == 2:
                await self._move("undo", organizer.undo)
                await self.call()
            move = await self.call()
            await self._load_pages(number)
            if move.decided:
                break

    async def wait(self, seconds: float) -> None:
        with processes.ProcessorTime(self._server) as used:
            await asyncio.sleep(seconds)
        self.figures.idle_share = used.seconds / seconds
        self.figures.memory = processes.memory_bytes(processes.processes_of(self._server))

    async def restart(self) -> None:
        """Take the last call back, restart the server, and make that call again."""
        await self._move("undo", self._organizer.undo)
        crowds, started = (self._players, self._organizer.crowd), time.perf_counter()
        for crowd in crowds:
            crowd.expects_outage = True
        await asyncio.to_thread(self._server.restart)
        await self._settle()
        self.figures.return_seconds = time.perf_counter() - started
        for crowd in crowds:
            crowd.expects_outage = False
        await self._move("restart", self._organizer.call)

    async def check_histories(self) -> None:
        record = await self._organizer.browser.get(f"/g/{self._organizer.code}/record.json")
        official = json.loads(record.expect(200).text)["calls"]
        for phone in self._players.phones:
            if phone.history != official:
                self.figures.errors["a phone ended on a wrong history"] += 1

    async def _move(self, kind: str, act: Callable[[], Awaitable[Timed]]) -> Move:
        players, organizer = self._players, self._organizer
        await self._settle()
        arrivals, fetched = players.arrivals, len(players.fetches)
        arrivals.clear()
        post = await act()
        await until(lambda: len(arrivals) >= len(players.phones), f"every phone to hear the {kind}")
        await self._settle()
        await until(lambda: not players.fetches_due, "the private fragments")
        await organizer.catch_up()
        after = organizer.state
        move = Move(
            kind,
            post,
            [arrived - post.started for arrived in arrivals],
            players.fetches[fetched:],
            decided=bool(after["outcome"]),
        )
        self.figures.moves.append(move)
        return move

    async def _load_pages(self, number: int) -> None:
        await self._settle()
        phone = self._players.phones[number % self._seated]
        for name, browser, path in (
            ("dashboard", self._organizer.browser, self._organizer.path),
            ("board", phone.browser, phone.board_path),
        ):
            _, took = await timed(browser.get(path))
            self.figures.pages[name].append(took)
        phone.browser.close_idle()

    async def _settle(self) -> None:
        """Wait until every phone has asked again, and the server has taken all their polls in."""
        await until(lambda: self._players.asking == self.figures.phones, "every phone to ask again")
        for browser in map(Browser, self._ports):
            for _ in range(3):  # Each answer shows that the server's event loop has gone round.
                (await browser.get(f"/g/{self._organizer.code}/live/")).expect(200)
            browser.close_idle()
