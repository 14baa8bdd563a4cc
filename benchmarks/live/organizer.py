"""The organizer's laptop: the dashboard's scripts, and the hand on the keys."""

import asyncio
import re
import time
from collections.abc import Awaitable
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.crowd.pages import LivePage, Position, Updates, find, hidden_fields
from benchmarks.crowd.polling import Crowd, back_off, until
from benchmarks.crowd.sites import announce, sign_in
from benchmarks.crowd.wire import Browser, Reply

_CHECK_SECONDS = 2  # As static/js/live.js waits.
_FILTERS = {"q": "", "page": "1"}


class Timed(NamedTuple):
    started: float
    seconds: float
    queries: int


async def timed(request: Awaitable[Reply], status: int = 200) -> tuple[Reply, Timed]:
    started = time.perf_counter()
    reply = (await request).expect(status)
    return reply, Timed(started, reply.arrived - started, int(reply.header(b"x-queries")))


class Organizer:
    def __init__(self, port: int) -> None:
        self.browser = Browser(port)
        self.crowd = Crowd()
        self.code = self.path = ""
        self.advice_seconds: list[float] = []
        self._page: LivePage | None = None
        self._dashboard: asyncio.Task[None] | None = None
        self._advising: asyncio.Task[None] | None = None
        self._layout = self._advice = ""
        self._shown = self._revision = self._advised_at = 0

    @property
    def state(self) -> Position:
        assert self._page
        return self._page.state

    async def announce(self) -> None:
        """Sign in and make a session. Its fleets are sealed, so every phone fetches at the lock."""
        self.code = await announce(await sign_in(self.browser), sealed="true")
        self.path = f"/organize/{self.code}/"
        await self._open_dashboard()

    async def lock(self) -> Timed:
        question = (await self.browser.get(f"{self.path}lock/")).expect(200)
        self.close()
        form = hidden_fields(question.text)
        _, took = await timed(self.browser.post(f"{self.path}lock/", form), 302)
        await self._open_dashboard()
        return took

    async def call(self) -> Timed:
        """Call what the logical caller recommends."""
        await self.catch_up()
        return await self._post("call/", hidden_fields(self._advice), "recommended")

    async def undo(self) -> Timed:
        preview = await self._get("undo/", "undo")
        return await self._post("undo/", hidden_fields(preview.text), "ready")

    async def catch_up(self) -> None:
        """Wait until the dashboard has heard the feed, and has its recommendation."""
        await until(
            lambda: self._advised_at == self._revision <= self.state["revision"], "the dashboard"
        )

    def close(self) -> None:
        for task in (self._dashboard, self._advising):
            if task:
                task.cancel()
        if self._page:
            self._page.close()
        self.browser.close_idle()

    async def _open_dashboard(self) -> None:
        text = (await self.browser.get(self.path)).expect(200).text
        self._layout = find(r'layout=(\d+)"', text)
        self._shown = int(find(r'id="shown-revision"[^>]*data-revision="(\d+)"', text))
        self._page = LivePage(
            self.browser, self.path, text, self.crowd, Updates(), lambda *_: self._ask_dashboard()
        )
        self._show(text)
        self._ask_dashboard()

    async def _get(self, path: str, element: str) -> Reply:
        assert self._page
        return await self.browser.get(self.path + path, self._page.htmx_headers(element))

    async def _post(self, path: str, form: dict[str, str], element: str) -> Timed:
        assert self._page
        headers = self._page.htmx_headers(element)
        reply, took = await timed(self.browser.post(self.path + path, form | _FILTERS, headers))
        self._accept(reply)
        return took

    def _ask_dashboard(self) -> None:
        if self._dashboard:
            self._dashboard.cancel()
        self._dashboard = self.crowd.spawn(self._poll_dashboard())

    async def _poll_dashboard(self) -> None:
        failures = 0
        while True:
            query = urlencode({"after": self._shown, "layout": self._layout, **_FILTERS})
            try:
                reply = await self._get(f"live/?{query}", "dashboard")
            except OSError:
                self.crowd.note_error("the dashboard's poll failed")
                failures += 1
                await asyncio.sleep(back_off(failures))
                continue
            failures = 0
            if reply.status != 204:
                self._accept(reply.expect(200))
            await asyncio.sleep(_CHECK_SECONDS)

    def _accept(self, reply: Reply) -> None:
        if (revision := int(reply.header(b"x-revision"))) >= self._shown:
            self._shown = revision
            self._show(reply.text)

    def _show(self, text: str) -> None:
        if position := re.search(r'id="position"[^>]*data-revision="(\d+)"', text):
            self._revision = int(position[1])
            if not self._advising or self._advising.done():
                self._advising = self.crowd.spawn(self._ask_for_advice())

    async def _ask_for_advice(self) -> None:
        while (revision := self._revision) != self._advised_at:
            reply, took = await timed(self._get("recommendation/", "advice"))
            self._advice, self._advised_at = reply.text, revision
            self.advice_seconds.append(took.seconds)
