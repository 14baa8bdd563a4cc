"""The ASGI application: sends each request to the held polls, a kept file or a lane of Django."""

from collections.abc import Callable, Collection
from functools import partial
from wsgiref.types import WSGIApplication

from battleship_site.server import wsgi
from battleship_site.server.asgi_messages import Receive, Response, Scope, Send
from battleship_site.server.bodies import BodyBuffer, BodyRefused, ClientGone, discard_body
from battleship_site.server.files import KeptFiles
from battleship_site.server.lanes import Lane, Page, Work, page_of, work_of
from battleship_site.server.longpoll.feed import HeldFeed, Timings
from battleship_site.server.longpoll.polls import Audience, recognise_poll
from battleship_site.server.longpoll.watcher import ReadRevisions
from sessions_app.codes import TRYOUT_PREFIX

_USUAL_TIMINGS = Timings()


class Front:
    def __init__(
        self,
        django: WSGIApplication,
        render_feed: Callable[[Audience], Response],
        read_revisions: ReadRevisions,
        serves_host: Callable[[bytes], bool],
        *,
        languages: Collection[str],
        capacity: int,
        body_limit: int,
        timings: Timings = _USUAL_TIMINGS,
    ) -> None:
        self._django = django
        self._lanes = {work: Lane(work) for work in Work}
        self._render_feed = render_feed
        self.feed = HeldFeed(self._feed_for, read_revisions, capacity=capacity, timings=timings)
        self._files = KeptFiles(self._respond)
        self._serves_host = serves_host
        self._languages = languages
        self._bodies = BodyBuffer(body_limit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            poll = recognise_poll(scope, self._serves_host, self._languages)
            if poll is None:
                await self._serve_page(scope, receive, send)
            elif not await self.feed.serve(poll, receive, send):
                await self._ask_django(scope, b"", receive, send)
        elif scope["type"] == "lifespan":
            for _ in ("startup", "shutdown"):
                await send({"type": f"{(await receive())['type']}.complete"})
        else:
            await send({"type": "websocket.close"})

    async def _serve_page(self, scope: Scope, receive: Receive, send: Send) -> None:
        if file := await self._files.find(scope):
            await file.answer(scope, send)
            return
        try:
            async with self._bodies.whole_body(scope, receive) as body:
                await self._ask_django(scope, body, receive, send)
        except ClientGone:
            pass
        except BodyRefused as refused:
            # Django words the refusal, in the visitor's language and with the site's own page.
            page = await self._respond(scope, refusal=refused.status)
            # The page is sent whole, but the response is ended only once the upload has. A browser
            # whose connection is closed in mid-upload shows its own error in place of ours.
            await page.with_header(b"connection", b"close").send_to(send, ending=False)
            if refused.still_arriving:
                await discard_body(receive)
            await send({"type": "http.response.body"})

    async def _ask_django(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        lane, page = self._lanes[work_of(scope, body)], page_of(scope)
        job = partial(wsgi.respond, self._django, scope, body)
        # A form that has arrived is acted on even if its sender has left: they expect it to count.
        if scope["method"] not in ("GET", "HEAD"):
            await (await lane.run(page, job)).answer(scope, send)
        elif response := await lane.run_unless_client_leaves(page, job, receive):
            await response.answer(scope, send)

    async def _feed_for(self, audience: Audience) -> Response:
        job = partial(self._render_feed, audience)
        # A try-out's feed has one reader, so it waits with the pages and holds up no crowd's.
        work = Work.PUBLIC_PAGES if audience.code.startswith(TRYOUT_PREFIX) else Work.FEED
        return await self._lanes[work].run(Page(audience.code, "live"), job)

    async def _respond(self, scope: Scope, refusal: int | None = None) -> Response:
        job = partial(wsgi.respond, self._django, scope, b"", refusal)
        return await self._lanes[Work.PUBLIC_PAGES].run(page_of(scope), job)
