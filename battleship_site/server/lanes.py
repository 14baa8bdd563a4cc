"""Sorts requests into lanes by their kind of work. Each has its own threads, shared fairly."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from functools import partial
from typing import Any, NamedTuple

from battleship_site.server.asgi_messages import Receive, Response, Scope, client_leaves
from common.right_of_way import give_way

_HOSTS_SECTIONS = ("organize", "series", "admin")
_SECTIONS_WITH_CODES = ("g", "s", "organize", "series")
_LARGE_FORM_BYTES = 16 * 1024
_Job = Callable[[], Response]


class Work(Enum):
    """A kind of request, and how many threads serve it.

    Each thread keeps a database connection, so a change here alters the total that
    docs/deploying.md gives.
    """

    FEED = ("rendering the feed for held polls", 2)
    HOSTS_ACTIONS = ("calls, and whatever else a host sends", 3)
    HOSTS_PAGES = ("dashboards and the admin's pages", 3)
    SLOW_ACTIONS = ("uploads, lists of players, and the admin's changes and deletions", 2)
    # These have their own threads, so that pages can be read while writers wait for the database.
    PUBLIC_ACTIONS = ("joins, claims, orders and signing in", 2)
    PUBLIC_PAGES = ("boards, results and every other page", 4)

    def __init__(self, description: str, threads: int) -> None:
        self.threads = threads

    @property
    def gives_way(self) -> bool:
        """To a call, which itself needs the other two lanes."""
        return self not in (Work.FEED, Work.HOSTS_ACTIONS)


class Page(NamedTuple):
    """For /g/ABCD/results/ the game is "ABCD" and the name is "results"."""

    game: str  # Outside a game or a series, the first part of the path, such as "admin".
    name: str


class _Request(NamedTuple):
    job: _Job
    result: asyncio.Future[Response]


class Lane:
    """A few threads, and a queue for each page. The pages that have a queue take turns.

    A page runs on one thread at a time, since Python would only make a second thread share the
    same core. One game never has all the threads. So when a hundred people reload one game's
    Results, a board in that game or any other starts at once.
    """

    def __init__(self, work: Work) -> None:
        self._size, self._gives_way = work.threads, work.gives_way
        self._threads = ThreadPoolExecutor(work.threads, thread_name_prefix=work.name.lower())
        self._queues: dict[Page, OrderedDict[_Request, None]] = {}
        self._running: set[Page] = set()

    def run(self, page: Page, job: _Job) -> asyncio.Future[Response]:
        """Run the job in its turn. Cancelling the result before then gives up that turn."""
        request = _Request(job, asyncio.get_running_loop().create_future())
        if self._may_start(page):
            self._start(page, request)
        else:
            self._queues.setdefault(page, OrderedDict())[request] = None
            request.result.add_done_callback(lambda _: self._leave_queue(page, request))
        return request.result

    async def run_unless_client_leaves(
        self, page: Page, job: _Job, receive: Receive
    ) -> Response | None:
        if self._may_start(page):
            return await self.run(page, job)
        result, left = self.run(page, job), asyncio.create_task(client_leaves(receive))
        try:
            either: list[asyncio.Future[Any]] = [result, left]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            return result.result() if result.done() else None
        finally:
            left.cancel()
            result.cancel()

    def _may_start(self, page: Page) -> bool:
        if page in self._running or len(self._running) == self._size:
            return False
        return sum(other.game == page.game for other in self._running) < self._size - 1

    def _start(self, page: Page, request: _Request) -> None:
        self._running.add(page)
        running = asyncio.get_running_loop().run_in_executor(self._threads, self._do, request.job)
        running.add_done_callback(partial(self._finish, page, request.result))

    def _do(self, job: _Job) -> Response:
        if self._gives_way:
            give_way()
        return job()

    def _finish(
        self, page: Page, result: asyncio.Future[Response], ran: asyncio.Future[Response]
    ) -> None:
        self._running.remove(page)
        if not result.done():
            if error := ran.exception():
                result.set_exception(error)
            else:
                result.set_result(ran.result())
        if page in self._queues:
            self._queues[page] = self._queues.pop(page)  # It has had its turn, so it goes last.
        while waiting := next(filter(self._may_start, self._queues), None):
            request = next(iter(self._queues[waiting]))
            self._leave_queue(waiting, request)
            if not request.result.done():
                self._start(waiting, request)

    def _leave_queue(self, page: Page, request: _Request) -> None:
        if queue := self._queues.get(page):
            queue.pop(request, None)
            if not queue:
                del self._queues[page]


def work_of(scope: Scope, body: bytes) -> Work:
    section = _parts(scope)[0]
    is_hosts = section in _HOSTS_SECTIONS
    if scope["method"] in ("GET", "HEAD"):
        return Work.HOSTS_PAGES if is_hosts else Work.PUBLIC_PAGES
    if not is_hosts:
        return Work.PUBLIC_ACTIONS
    is_slow = section == "admin" or page_of(scope).name == "add" or len(body) > _LARGE_FORM_BYTES
    return Work.SLOW_ACTIONS if is_slow else Work.HOSTS_ACTIONS


def page_of(scope: Scope) -> Page:
    section, second, third = _parts(scope)
    if section in _SECTIONS_WITH_CODES:
        return Page(second.upper(), third)
    return Page(section, second)


def _parts(scope: Scope) -> list[str]:
    path: str = scope["path"]
    return [*path.split("/", 4)[1:], "", "", ""][:3]
