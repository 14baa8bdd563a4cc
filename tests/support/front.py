"""A stand-in for Django and its database, and an ASGI client, for testing the front alone."""

import asyncio
import functools
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from battleship_site.server.application import Front
from battleship_site.server.asgi_messages import DIRECT_LINE, Response
from battleship_site.server.longpoll.feed import Timings
from battleship_site.server.wsgi import REFUSAL

BODY_LIMIT = 100_000


def in_event_loop(test):
    """Run an async test. It gets a thread, because Playwright may have a loop in the main one."""

    @functools.wraps(test)
    def run(*arguments, **fixtures):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, asyncio.wait_for(test(*arguments, **fixtures), 30)).result()

    return run


async def until(condition):
    while not condition():
        await asyncio.sleep(0.002)


class FakeSite:
    """Its feed shows `revisions`. Other pages echo their body; slow ones wait for `gate`."""

    def __init__(self, *, capacity=1000, **timings):
        self.revisions = {"GAME": 1}
        self.feed_calls = []
        self.file_calls = []
        self.page_calls = []
        self.reads = []
        self.feed_works = True
        self.database_is_up = True
        self.gate = threading.Event()
        self.feed_is_slow = False
        self.front = Front(
            self._django,
            self._render_feed,
            self._read,
            lambda host: host == b"club.test",
            languages=["en", "es", "de"],
            capacity=capacity,
            body_limit=BODY_LIMIT,
            timings=Timings(**{"hold": 600, "watch": 0.005, **timings}),
        )
        self.feed = self.front.feed

    def commit(self, code="GAME"):
        """As Django does it, so not for the event loop's thread."""
        self.revisions[code] += 1
        self.feed.notice_commit(code=code, revision=self.revisions[code])

    def request(self, path, *, method="GET", headers=None, body=b"", more=False, line=None):
        return Exchange(
            self.front, method, path, {"host": "club.test", **(headers or {})}, body, more, line
        )

    def poll(self, after, code="GAME", **options):
        return self.request(f"/g/{code}/live/?after={after}", **options)

    async def hold(self, count, after=1, **options):
        expected = self.feed.held + count
        polls = [self.poll(after, **options) for _ in range(count)]
        await until(lambda: self.feed.held == expected)
        return polls

    async def read_again(self, times=3):
        expected = len(self.reads) + times
        await until(lambda: len(self.reads) >= expected)

    def _read(self, codes):
        self.reads.append(set(codes))
        if not self.database_is_up:
            raise OSError("The database is down.")
        return {code: self.revisions[code] for code in codes if code in self.revisions}

    def _django(self, environ, start_response):
        status, headers, body = self._view(environ)
        start_response(status, headers)
        return [body[:1], body[1:]]

    def _view(self, environ):
        path = environ["PATH_INFO"]
        if environ.get("HTTP_HOST") != "club.test":
            return "400 Bad Request", [], b"unknown host"
        if status := environ[REFUSAL]:
            return f"{status} Refused", [], b"refused"
        if path.endswith("/live/"):
            is_known = path.split("/")[2].upper() in self.revisions
            return "200 OK" if is_known else "404 Not Found", [("X-Poll-Wait", "2000")], b"Django's"
        if path.startswith("/static/"):
            return self._file(path, environ)
        self.page_calls.append(environ)
        if "/commit/" in path:
            self.commit()
        if path.endswith("/slow/") or environ["QUERY_STRING"] == "slow":
            self.gate.wait(30)
        body = environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))
        return "200 OK", [], body or b"page"

    def _file(self, path, environ):
        """Only names with a hash in them are promised never to change."""
        self.file_calls.append(path)
        if "HTTP_RANGE" in environ or "HTTP_IF_NONE_MATCH" in environ:
            return "206 Partial Content", [], b"part"
        caching = "public, immutable" if ".hash." in path else "max-age=60"
        body = f"{path} {environ.get('HTTP_ACCEPT_ENCODING')} {environ.get('HTTP_COOKIE')}"
        return "200 OK", [("Cache-Control", caching)], body.encode()

    def _render_feed(self, audience):
        self.feed_calls.append(audience)
        if self.feed_is_slow:
            self.gate.wait(30)
        if not self.feed_works:
            raise OSError("The feed is broken.")
        code, language, gzip, _cookies = audience
        if code not in self.revisions:
            return Response(404, ())
        revision = self.revisions[code]
        body = f"{code} at {revision}{language and f' lang={language}'}".encode()
        headers = {b"x-revision": b"%d" % revision, b"x-epoch": b"e1", b"x-poll-wait": b"2000"}
        headers |= {b"content-encoding": b"gzip"} if gzip else {}
        return Response(200, (*headers.items(), (b"content-length", b"%d" % len(body))), body)


@dataclass
class Reply:
    status: int
    headers: dict
    body: bytes


class Exchange:
    """One request in progress. Await it for the reply. While `reading` is clear, writes stall."""

    def __init__(self, application, method, target, headers, body, more, line):
        path, _, query = target.partition("?")
        scope = {
            "type": "http",
            "http_version": "1.1",
            "method": method,
            "scheme": "http",
            "path": path,
            "query_string": query.encode(),
            DIRECT_LINE: line,
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        }
        self.sent = []
        self.reading = asyncio.Event()
        self.reading.set()
        self._incoming = asyncio.Queue()
        self.write(body, more=more)
        self.task = asyncio.create_task(application(scope, self._incoming.get, self._send))

    def write(self, body, *, more=False):
        self._incoming.put_nowait({"type": "http.request", "body": body, "more_body": more})

    def leave(self):
        self._incoming.put_nowait({"type": "http.disconnect"})

    def __await__(self):
        yield from self.task.__await__()
        if not self.sent:
            return None
        start, *parts = self.sent
        headers = {name.decode(): value.decode() for name, value in start["headers"]}
        return Reply(start["status"], headers, b"".join(part.get("body", b"") for part in parts))

    async def _send(self, message):
        await self.reading.wait()
        self.sent.append(message)
