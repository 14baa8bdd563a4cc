"""The ASGI application: sends each request to the held feed, a kept file or a lane of Django."""

import asyncio
from collections.abc import Callable
from wsgiref.types import WSGIApplication

from battleship_site.server.longpoll.bodies import (
    BodyBuffer,
    BodyRefused,
    BodyTooLarge,
    discard_body,
)
from battleship_site.server.longpoll.feed import HeldFeed, Timings
from battleship_site.server.longpoll.files import KeptFiles
from battleship_site.server.longpoll.lanes import Lane
from battleship_site.server.longpoll.messages import Receive, Response, Scope, Send
from battleship_site.server.longpoll.polls import recognise_poll
from battleship_site.server.longpoll.watcher import ReadRevisions

_HOSTS_PREFIX = "/organize/"
_USUAL_TIMINGS = Timings()


class Front:
    def __init__(
        self,
        django: WSGIApplication,
        read_revisions: ReadRevisions,
        serves_host: Callable[[bytes], bool],
        *,
        capacity: int,
        body_limit: int,
        timings: Timings = _USUAL_TIMINGS,
    ) -> None:
        # Each thread keeps a database connection: with the watcher's, 13 a process at most.
        self._public = Lane(django, "public", threads=4)
        self._hosts_pages = Lane(django, "hosts-pages", threads=4)
        self._hosts_actions = Lane(django, "hosts-actions", threads=2)
        self._feed_lane = Lane(django, "feed", threads=2)
        self.feed = HeldFeed(self._render_feed, read_revisions, capacity=capacity, timings=timings)
        self._files = KeptFiles(self._public.respond)
        self._serves_host = serves_host
        self._bodies = BodyBuffer(body_limit)
        self._in_django = 0
        self._hosts_waiting: set[asyncio.Future[None]] = set()
        self._give_way = timings.give_way

    @property
    def busy(self) -> bool:
        """Whether any request that has fully arrived is still owed its answer."""
        return bool(self._in_django or self.feed.held)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            poll = recognise_poll(scope, self._serves_host)
            if poll is None:
                await self._serve_page(scope, receive, send)
            elif not await self.feed.serve(poll, receive, send):
                await self._ask_django(scope, b"", send)
        elif scope["type"] == "lifespan":
            for _ in ("startup", "shutdown"):
                await send({"type": f"{(await receive())['type']}.complete"})
        else:
            await send({"type": "websocket.close"})

    async def _serve_page(self, scope: Scope, receive: Receive, send: Send) -> None:
        if file := await self._files.find(scope):
            await file.send_to(send)
            return
        try:
            async with self._bodies.whole_body(scope, receive) as body:
                await self._ask_django(scope, body, send)
        except BodyTooLarge:
            # Told only the length, Django refuses with the site's own page.
            page = await self._public.respond(scope, length=self._bodies.limit + 1)
            await page.with_header(b"connection", b"close").send_to(send)
            await discard_body(receive)
        except BodyRefused as refused:
            await refused.response.with_header(b"connection", b"close").send_to(send)
            if refused.still_arriving:
                await discard_body(receive)

    async def _ask_django(self, scope: Scope, body: bytes, send: Send) -> None:
        lane, answered = self._lane_for(scope), asyncio.get_running_loop().create_future()
        if lane is self._hosts_actions:
            self._hosts_waiting.add(answered)
        self._in_django += 1
        try:
            if lane is self._hosts_pages:
                # A dashboard follows each call with a request for the next, which is long work.
                await self.feed.settle()
            response = await lane.respond(scope, body)
            await response.send_to(send)
        finally:
            self._in_django -= 1
            self._hosts_waiting.discard(answered)
            answered.set_result(None)

    async def _render_feed(self, scope: Scope) -> Response:
        """Telling a large crowd occupies the event loop, so the host who caused it hears first."""
        response = await self._feed_lane.respond(scope)
        if self.feed.is_crowded and self._hosts_waiting:
            await asyncio.wait(self._hosts_waiting, timeout=self._give_way)
        return response

    def _lane_for(self, scope: Scope) -> Lane:
        """A call waits neither for a crowd of players nor for a dashboard's slow pages."""
        if not scope["path"].startswith(_HOSTS_PREFIX):
            return self._public
        return self._hosts_actions if scope["method"] == "POST" else self._hosts_pages
