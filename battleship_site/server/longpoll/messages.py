"""ASGI's vocabulary, and the whole responses that the front passes around."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from html import escape
from http import HTTPStatus
from typing import Any

Scope = Mapping[str, Any]
Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Headers = tuple[tuple[bytes, bytes], ...]

_REFUSAL_PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<main><h1>{title}</h1><p>{sentence}</p></main>
</html>
"""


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

    async def send_to(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body})


def refusal(status: HTTPStatus, title: str, sentence: str) -> Response:
    """A page that needs neither Django nor a thread, for when those are what must be spared."""
    body = _REFUSAL_PAGE.format(title=escape(title), sentence=escape(sentence)).encode()
    headers = (
        (b"content-type", b"text/html; charset=utf-8"),
        (b"content-length", b"%d" % len(body)),
        (b"content-security-policy", b"default-src 'none'"),
        (b"cache-control", b"no-store"),
    )
    return Response(status.value, headers, body)
