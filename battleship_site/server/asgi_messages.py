"""The types of ASGI, and the whole responses that the front passes around."""

import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from email.utils import formatdate
from functools import lru_cache
from http import HTTPStatus
from typing import Any, Protocol

Scope = Mapping[str, Any]
Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Headers = tuple[tuple[bytes, bytes], ...]

# Under this key, our own worker puts a `DirectLine` in a request's scope. Other servers do not.
DIRECT_LINE = "battleship.direct_line"


class DirectLine(Protocol):
    """A way to answer a request with one write, of bytes that a whole crowd may share."""

    def write(self, response: bytes) -> bool:
        """Send a whole HTTP/1.1 response, without waiting. False if ASGI must be used instead."""

    def finish(self) -> None:
        """After `write`, make the connection ready for its next request."""


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Headers
    body: bytes = b""

    def header(self, name: bytes) -> bytes | None:
        return next((value for key, value in self.headers if key == name), None)

    def with_header(self, name: bytes, value: bytes) -> "Response":
        others = (header for header in self.headers if header[0] != name)
        return Response(self.status, (*others, (name, value)), self.body)

    def encode(self) -> bytes:
        """The bytes for a `DirectLine`. The headers must already give the body's length."""
        lines = [_first_lines(self.status, int(time.time())), *map(b": ".join, self.headers)]
        return b"\r\n".join([*lines, b"", self.body])

    async def answer(self, scope: Scope, send: Send) -> None:
        """In one write, where the connection has a direct line."""
        line: DirectLine | None = scope.get(DIRECT_LINE)
        if line and line.write(self.encode()):
            line.finish()
        else:
            await self.send_to(send)

    async def send_to(self, send: Send, *, ending: bool = True) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": not ending})


@lru_cache(maxsize=8)
def _first_lines(status: int, second: int) -> bytes:
    date = formatdate(second, usegmt=True)
    return f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\ndate: {date}".encode()


async def client_leaves(receive: Receive) -> None:
    """Return when the client has gone, or has been answered."""
    while (await receive())["type"] != "http.disconnect":
        pass
