"""Waits for a request's whole body, so that a slow sender never occupies a thread."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus

from battleship_site.server.asgi_messages import Receive, Scope

# This much of each body is outside the shared budget, so uploads cannot crowd out a call or a join.
_SMALL_FORM_BYTES = 16 * 1024
_DISCARD_SECONDS = 30


class ClientGone(Exception):
    """The sender left before the whole body had arrived."""


class BodyRefused(Exception):
    def __init__(self, status: HTTPStatus, *, still_arriving: bool = True) -> None:
        self.status = status
        self.still_arriving = still_arriving


class BodyBuffer:
    """Bounds each body in size and time, and all of them together in memory."""

    def __init__(self, limit: int, *, budget_bytes: int = 64 * 2**20, seconds: float = 180) -> None:
        self._limit = limit
        self._free_bytes = budget_bytes
        self._seconds = seconds

    @asynccontextmanager
    async def whole_body(self, scope: Scope, receive: Receive) -> AsyncIterator[bytes]:
        """The body, which counts against the budget until the block ends."""
        if _declared_length(scope) > self._limit:
            raise BodyRefused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        body = bytearray()
        try:
            await self._fill(body, receive)
            yield bytes(body)
        finally:
            self._free_bytes += _charge(len(body))
            body.clear()  # A refusal's traceback would keep it alive while the rest is discarded.

    async def _fill(self, body: bytearray, receive: Receive) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._seconds):
                while (message := await receive())["type"] == "http.request":
                    self._append(body, message.get("body", b""))
                    if not message.get("more_body"):
                        return
                raise ClientGone
        raise BodyRefused(HTTPStatus.REQUEST_TIMEOUT, still_arriving=False)

    def _append(self, body: bytearray, chunk: bytes) -> None:
        length = len(body) + len(chunk)
        if length > self._limit:
            raise BodyRefused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        cost = _charge(length) - _charge(len(body))
        if cost > self._free_bytes:
            raise BodyRefused(HTTPStatus.SERVICE_UNAVAILABLE)
        self._free_bytes -= cost
        body += chunk


async def discard_body(receive: Receive) -> None:
    """Read the rest of a refused body, for a limited time, and keep none of it."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass


def _charge(length: int) -> int:
    return max(0, length - _SMALL_FORM_BYTES)


def _declared_length(scope: Scope) -> int:
    # The HTTP parser has already refused a length that is not a number.
    return next((int(value) for name, value in scope["headers"] if name == b"content-length"), 0)
