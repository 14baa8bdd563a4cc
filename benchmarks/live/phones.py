"""Players' phones: the announcement, the join form, the board, and static/js/refresh.js."""

import asyncio
import random
import time
from typing import NamedTuple

from benchmarks.live.pages import Files, LivePage, Position, Updates, find, hidden_fields
from benchmarks.live.polling import Crowd
from benchmarks.live.wire import Browser


class Fetch(NamedTuple):
    """One request for a private fragment."""

    started: float
    seconds: float


class Players(Crowd):
    def __init__(self, port: int, code: str) -> None:
        super().__init__()
        self.port, self.code = port, code
        self.phones: list[Phone] = []
        self.updates = Updates()
        self.fetches: list[Fetch] = []
        self.fetches_due = 0

    async def rush(self, count: int) -> None:
        """That many join at the same moment, none of whom has seen the site before."""
        await asyncio.gather(*(self._new_phone().join(Files()) for _ in range(count)))

    async def trickle(self, count: int) -> None:
        """That many join a few at a time. To save time they share a join form and a cache."""
        files, turns, first = Files(), asyncio.Semaphore(4), self.phones[0]

        async def join() -> None:
            async with turns:
                await self._new_phone().join(files, like=first)

        await asyncio.gather(*(join() for _ in range(count)))

    def leave(self) -> None:
        for phone in self.phones:
            phone.close()

    def _new_phone(self) -> "Phone":
        self.phones.append(Phone(self, f"Player {len(self.phones) + 1}"))
        return self.phones[-1]


class Phone:
    def __init__(self, players: Players, name: str) -> None:
        self.browser = Browser(players.port)
        self.board_path = f"/g/{players.code}/board/"
        self.first_load = 0  # Bytes received, from the announcement to the board's last file.
        self._players = players
        self._name = name
        self._form: dict[str, str] = {}
        self._entry = 0
        self._page: LivePage | None = None
        self._refreshing: asyncio.Task[None] | None = None

    @property
    def history(self) -> list[str]:
        return self._page.state["game"]["calls"] if self._page else []

    async def join(self, files: Files, like: "Phone | None" = None) -> None:
        path = f"/g/{self._players.code}/"
        if like:
            self.browser.cookies["csrftoken"] = like.browser.cookies["csrftoken"]
        self._form = like._form if like else hidden_fields(await self._open(path, files))
        form = {**self._form, "name": self._name}
        (await self.browser.post(f"{path}join/", form)).expect(302)
        board = await self._open(self.board_path, files)
        self._entry = int(find(r'data-entry="(\d+)"', board))
        self.first_load = self.browser.received
        self.browser.close_idle()

    def close(self) -> None:
        if self._page:
            self._page.close()
        if self._refreshing:
            self._refreshing.cancel()
        self.browser.close_idle()

    async def _open(self, path: str, files: Files) -> str:
        text = (await self.browser.get(path)).expect(200).text
        if self._page:
            self._page.close()
        await files.load_for(self.browser, text)
        players = self._players
        self._page = LivePage(self.browser, path, text, players, players.updates, self._react)
        return text

    def _react(self, state: Position, seen: int) -> None:
        changed = state["changed"]
        if changed and changed[-1][0] > seen and self._is_named(changed, seen):
            self._refresh(0)
        elif state["allChanged"] > seen:
            self._refresh(random.random() * state["spread"] / 1000)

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
