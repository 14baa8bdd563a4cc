"""Runs Django on threads."""

import asyncio
import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from string import punctuation
from typing import Any, cast
from urllib.parse import quote_from_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from a2wsgi.wsgi import build_environ

from battleship_site.server.longpoll.messages import Response, Scope

_BODILESS = (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED)


class Lane:
    """A few threads with a queue of their own, so that one kind of work never waits for another.

    A request crosses to its thread once and comes back once, whole. a2wsgi's own middleware
    streams instead: it waits for the event loop at every chunk, which is slow while the loop is
    answering thousands of polls, and lets a slow reader keep a thread.
    """

    def __init__(self, application: WSGIApplication, name: str, threads: int) -> None:
        self._application = application
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)

    async def respond(self, scope: Scope, body: bytes = b"", *, length: int = 0) -> Response:
        """Django's response. `length` is for a body that was too large to keep."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, self._run, scope, body, length)

    def _run(self, scope: Scope, body: bytes, length: int) -> Response:
        response = _call(self._application, _environ(scope, body, length or len(body)))
        if scope["method"] == "HEAD" or response.status in _BODILESS:
            return Response(response.status, response.headers)
        return response.with_header(b"content-length", b"%d" % len(response.body))


def _environ(scope: Scope, body: bytes, length: int) -> WSGIEnvironment:
    # a2wsgi expects an ASCII query, which not every client sends.
    query = quote_from_bytes(scope["query_string"], safe=punctuation).encode()
    environ = build_environ(
        cast(Any, {**scope, "query_string": query}), cast(Any, io.BytesIO(body))
    )
    # Django reads no further than the declared length, and a chunked body declares none.
    return {**environ, "CONTENT_LENGTH": str(length)}


def _call(application: WSGIApplication, environ: WSGIEnvironment) -> Response:
    heads: list[tuple[str, list[tuple[str, str]]]] = []
    body = io.BytesIO()

    def start_response(
        status: str, headers: list[tuple[str, str]], exc_info: object = None, /
    ) -> Callable[[bytes], object]:
        heads.append((status, headers))
        return body.write

    chunks = application(environ, start_response)
    try:
        body.writelines(chunks)
    finally:
        if hasattr(chunks, "close"):
            chunks.close()  # Django's cue to tidy this thread's database connection.
    status, headers = heads[-1]
    encoded = tuple(
        (name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers
    )
    return Response(int(status[:3]), encoded, body.getvalue())
