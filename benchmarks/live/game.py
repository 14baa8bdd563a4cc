"""One game from its announcement to its outcome, and then the floor for the same crowd."""

import asyncio
import json
import statistics
import time
from collections.abc import Awaitable, Callable
from typing import Any

from benchmarks.live import processes
from benchmarks.live.figures import Figures, Move
from benchmarks.live.organizer import Organizer, Timed, timed
from benchmarks.live.pages import htmx_headers
from benchmarks.live.phones import Players
from benchmarks.live.polling import Crowd, Poller, until
from benchmarks.live.wire import Browser

RUSH = 1000
_UNDO_EVERY = 10
_VERIFICATIONS = 3


class Game:
    def __init__(self, server: Any, phones: int) -> None:
        self.figures = Figures(phones)
        self._server = server
        self._organizer = Organizer(server.port)

    async def __aenter__(self) -> "Game":
        await self._organizer.announce()
        self._players = Players(self._server.port, self._organizer.code)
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
        figures, started = self.figures, time.perf_counter()
        figures.rushed = min(figures.phones, RUSH)
        await self._players.rush(figures.rushed)
        figures.rush_seconds = time.perf_counter() - started
        figures.first_load = max(phone.first_load for phone in self._players.phones)
        await self._players.trickle(figures.phones - figures.rushed)

    async def lock(self) -> None:
        await self._move("lock", self._organizer.lock)

    async def play(self, calls: int) -> None:
        organizer = self._organizer
        for number in range(1, calls + 1):
            if number % _UNDO_EVERY == 2:
                await self._move("undo", organizer.undo)
                await self._move("call", organizer.call)
            move = await self._move("call", organizer.call)
            await self._load_pages(number)
            if move.decided:
                break
            if move.sunk and len(self.figures.moves_of("verify")) < _VERIFICATIONS:
                await self._move("verify", organizer.verify)

    async def wait(self, seconds: float) -> None:
        pids = processes.processes_of(self._server)
        before, started = processes.processor_seconds(pids), time.perf_counter()
        await asyncio.sleep(seconds)
        used = sum(now - before[pid] for pid, now in processes.processor_seconds(pids).items())
        self.figures.idle_share = used / (time.perf_counter() - started)
        self.figures.memory = processes.memory_bytes(pids)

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
        before, fetched = organizer.state, len(players.fetches)
        post = await act()
        arrivals = players.arrivals[before["revision"] + 1]
        await until(lambda: len(arrivals) == len(players.phones), f"every phone to hear the {kind}")
        await until(lambda: not players.fetches_due, "the private fragments")
        await organizer.catch_up()
        after = organizer.state
        move = Move(
            kind,
            post,
            [arrived - post.started for arrived in arrivals],
            players.fetches[fetched:],
            sunk=max(0, before["game"]["afloat"] - after["game"]["afloat"]),
            decided=bool(after["outcome"]),
        )
        self.figures.moves.append(move)
        return move

    async def _load_pages(self, number: int) -> None:
        await self._settle()
        phone = self._players.phones[number % len(self._players.phones)]
        for name, browser, path in (
            ("dashboard", self._organizer.browser, self._organizer.path),
            ("board", phone.browser, phone.board_path),
        ):
            _, took = await timed(browser.get(path))
            self.figures.pages[name].append(took)
        phone.browser.close_idle()

    async def _settle(self) -> None:
        feed = f"/g/{self._organizer.code}/live/"
        await _settle(self._players, self.figures.phones, self._organizer.browser, feed)


async def _settle(crowd: Crowd, phones: int, browser: Browser, feed: str) -> None:
    """Wait until every phone has asked again, and the server has taken all their polls in."""
    await until(lambda: crowd.asking == phones, "every phone to ask again")
    for _ in range(3):  # Each answer shows that the server's event loop has gone round.
        (await browser.get(feed)).expect(200)


async def measure_floor(port: int, figures: Figures) -> None:
    crowd, organizer, feed = Crowd(), Browser(port), "/g/ABCDEF/live/"
    headers = htmx_headers(f"{organizer.origin}/g/ABCDEF/board/", "live")
    pollers = []
    for _ in range(figures.phones):
        browser = Browser(port)
        browser.cookies = {"csrftoken": "c" * 32, "battleship_device": "d" * 43}
        pollers.append(Poller(browser, crowd, feed, headers, 0, lambda reply: None))
        await asyncio.sleep(0)
    calls = len(figures.moves_of("call", "undo"))
    for revision in range(1, calls + 2):
        await _settle(crowd, figures.phones, organizer, feed)
        started, arrivals = time.perf_counter(), crowd.arrivals[revision]
        (await organizer.post(f"/?size={figures.usual_body}", {})).expect(200)
        await until(lambda: len(arrivals) == figures.phones, "the floor's phones")  # noqa: B023
        if revision > 1:  # The first warms the process.
            figures.floor_delays += [arrived - started for arrived in arrivals]
    for poller in pollers:
        poller.stop()
    organizer.close_idle()
    figures.errors += crowd.errors
