"""Players' phones, which follow the feed and fetch their fleets as static/js/live.js does."""

import asyncio
import random
import time
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from benchmarks.crowd.pages import LivePage, Position, Updates, find
from benchmarks.crowd.polling import Crowd
from benchmarks.crowd.wire import Browser


class Fetch(NamedTuple):
    """One request for a private fragment."""

    started: float
    seconds: float


class Players(Crowd):
    def __init__(self, ports: Sequence[int], code: str) -> None:
        """The phones are dealt out among the ports, as a load balancer would deal them."""
        super().__init__()
        self.ports, self.code = cycle(ports), code
        self.phones: list[Phone] = []
        self.updates = Updates()
        self.fetches: list[Fetch] = []
        self.fetches_due = self.seated = 0

    async def join(self, count: int) -> None:
        self.seated = count
        for _ in range(count):
            await self._new_phone().join()

    async def listen(self, count: int) -> None:
        """That many open the announcement. To save time, only one of them fetches it."""
        path = f"/g/{self.code}/"
        page = (await Browser(next(self.ports)).get(path)).expect(200).text
        for _ in range(count):
            self._new_phone().follow(path, page)
            await asyncio.sleep(0)

    def leave(self) -> None:
        for phone in self.phones:
            phone.close()

    def _new_phone(self) -> "Phone":
        self.phones.append(Phone(self, f"Player {len(self.phones) + 1}"))
        return self.phones[-1]


class Phone:
    def __init__(self, players: Players, name: str) -> None:
        self.browser = Browser(next(players.ports))
        self.board_path = f"/g/{players.code}/board/"
        self._players = players
        self._name = name
        self._entry = 0
        self._page: LivePage | None = None
        self._refreshing: asyncio.Task[None] | None = None

    @property
    def history(self) -> list[str]:
        return self._page.state["game"]["calls"] if self._page else []

    async def join(self) -> None:
        self.browser.cookies["csrftoken"] = "c" * 32
        path = f"/g/{self._players.code}/join/"
        (await self.browser.post(path, {"name": self._name})).expect(302)
        board = (await self.browser.get(self.board_path)).expect(200).text
        self._entry = int(find(r'data-entry="(\d+)"', board))
        self.follow(self.board_path, board)

    def follow(self, path: str, page: str) -> None:
        players = self._players
        self._page = LivePage(self.browser, path, page, players, players.updates, self._react)

    def close(self) -> None:
        if self._page:
            self._page.close()
        if self._refreshing:
            self._refreshing.cancel()
        self.browser.close_idle()

    def _react(self, state: Position, seen: int) -> None:
        if not self._entry:
            return
        changed = state["changed"]
        if changed and changed[-1][0] > seen and self._is_named(changed, seen):
            self._refresh(0)
        elif state["allChanged"] > seen:
            # With only part of the crowd seated, they keep its pace and so finish sooner.
            share = self._players.seated / len(self._players.phones)
            self._refresh(random.random() * state["spread"] / 1000 * share)

    def _is_named(self, changed: list[list[int]], seen: int) -> bool:
        return any(revision > seen and entry == self._entry for revision, entry in changed)

    def _refresh(self, wait: float) -> None:
        if self._refreshing:
            self._refreshing.cancel()
        self._players.fetches_due += 1
        self._refreshing = self._players.spawn(self._fetch_private(wait))
        self._refreshing.add_done_callback(self._fetched)

    async def _fetch_private(self, wait: float) -> None:
        await asyncio.sleep(wait)
        assert self._page
        started, path = time.perf_counter(), f"{self.board_path}?player={self._entry}"
        reply = await self.browser.get(path, self._page.htmx_headers("private"))
        self._players.fetches.append(Fetch(started, reply.arrived - started))
        # Kept open, the crowd's second connections would use up this process's open files.
        self.browser.close_idle()
        find(r"(data-ship=)", reply.expect(200).text)

    def _fetched(self, task: asyncio.Task[None]) -> None:
        self._players.fetches_due -= 1
