"""What static/js/poll.js does, and the crowd of phones that do it."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Any

from benchmarks.crowd.wire import Browser, Connection, Reply, WrongAnswer

_PATIENCE_SECONDS = 400


def back_off(failures: int) -> float:
    return min(2.0 ** (failures - 1), 15) * random.uniform(0.5, 1)


async def until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise WrongAnswer(f"Gave up waiting for {what}.")
        await asyncio.sleep(0.005)


class Crowd:
    """What a set of pages have heard, and what has gone wrong for them."""

    def __init__(self) -> None:
        self.arrivals: list[float] = []  # When each answer with news came.
        self.asking = 0  # Polls that have been sent and not answered.
        self.errors: Counter[str] = Counter()
        self.expects_outage = False
        self._tasks: set[asyncio.Task[None]] = set()

    def note_error(self, what: str) -> None:
        if not self.expects_outage:
            self.errors[what] += 1

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.errors[repr(error)] += 1


class Poller:
    """Keeps one request for the feed open. It uses callbacks, as a task each is too slow."""

    def __init__(
        self,
        browser: Browser,
        crowd: Crowd,
        path: str,
        headers: dict[str, str],
        revision: int,
        on_news: Callable[[Reply], None],
    ) -> None:
        self._browser, self._crowd, self._on_news = browser, crowd, on_news
        self._revision = revision
        self._before, _, self._after = browser.request(
            "GET", f"{path}?after=\0", headers
        ).partition(b"\0")
        self._connection = browser.take_idle()
        self._is_asking = False
        self._failures = 0
        self._waiting: asyncio.Task[None] | asyncio.TimerHandle = crowd.spawn(self._ask_after(0))
        self._loop = asyncio.get_running_loop()

    def stop(self) -> None:
        self._waiting.cancel()
        self._crowd.asking -= self._is_asking
        self._is_asking = False
        if self._connection:
            self._connection.close()

    async def _ask_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        if not (self._connection and self._connection.is_open):
            try:
                self._connection = await self._browser.take_connection()
            except OSError as error:
                return self._fail(f"a poll could not connect: {error.strerror}")
        return self._ask(self._connection)

    def _ask(self, connection: Connection) -> None:
        self._is_asking = True
        self._crowd.asking += 1
        connection.send(b"%b%d%b" % (self._before, self._revision, self._after), self._answered)

    def _answered(self, reply: Reply | None) -> None:
        self._is_asking = False
        self._crowd.asking -= 1
        if reply is None:
            return self._fail("a poll was cut off")
        if reply.status >= 300:
            return self._fail(f"a poll got {reply.status}")
        if reply.body:
            self._crowd.arrivals.append(reply.arrived)
        # A real phone reads its answer on its own processor. Here the reading is put off until the
        # wait is over, or it would be counted against the phones that have yet to hear.
        wait = int(reply.header(b"x-poll-wait")) / 1000
        self._waiting = self._loop.call_later(wait, self._go_on, reply)
        return None

    def _go_on(self, reply: Reply) -> None:
        self._failures = 0
        if reply.body and (revision := int(reply.header(b"x-revision"))) > self._revision:
            self._revision = revision
            self._on_news(reply)
        if self._connection and self._connection.is_open:
            self._ask(self._connection)
        else:
            self._waiting = self._crowd.spawn(self._ask_after(0))

    def _fail(self, what: str) -> None:
        self._crowd.note_error(what)
        self._failures += 1
        self._waiting = self._crowd.spawn(self._ask_after(back_off(self._failures)))
