"""Just enough HTTP/1.1 to keep 9,000 connections busy from one core.

A general client spends more on each request than the server under test does, and would be
measuring itself.
"""

import asyncio
import gzip
import time
from collections.abc import Callable
from typing import NamedTuple, cast
from urllib.parse import urlencode

LOOPBACK = "127.0.0.1"
_USER_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Mobile Safari/537.36"
)


class WrongAnswer(Exception):
    """The server did not do what a page relies on, so the run cannot go on."""


class Reply(NamedTuple):
    head: bytes
    body: bytes
    arrived: float

    @property
    def status(self) -> int:
        return int(self.head[9:12])

    @property
    def size(self) -> int:
        return len(self.head) + len(self.body)

    @property
    def text(self) -> str:
        zipped = self.header(b"content-encoding") == b"gzip"
        return (gzip.decompress(self.body) if zipped else self.body).decode()

    def header(self, name: bytes) -> bytes:
        return _header(self.head, name)

    def expect(self, status: int) -> "Reply":
        if self.status != status:
            raise WrongAnswer(f"Expected {status}, and got {self.status}: {self.text[:2000]}")
        return self


def _header(head: bytes, name: bytes) -> bytes:
    # The front and the floor both spell header names in lower case.
    start = head.find(b"\n" + name + b": ")
    return b"" if start < 0 else head[start + len(name) + 3 : head.index(b"\r", start)]


class Connection(asyncio.Protocol):
    """One request at a time. The callback gets the reply, or None if the connection is lost."""

    def __init__(self) -> None:
        self.is_open = True
        self._pending = b""
        self._on_reply: Callable[[Reply | None], None] | None = None

    @classmethod
    async def to(cls, port: int) -> "Connection":
        _, connection = await asyncio.get_running_loop().create_connection(cls, LOOPBACK, port)
        return connection

    def send(self, request: bytes, on_reply: Callable[[Reply | None], None]) -> None:
        self._on_reply = on_reply
        self._transport.write(request)

    async def exchange(self, request: bytes) -> Reply:
        result: asyncio.Future[Reply | None] = asyncio.get_running_loop().create_future()
        self.send(request, lambda reply: None if result.done() else result.set_result(reply))
        if (reply := await result) is None:
            raise ConnectionError("The server closed the connection without answering.")
        return reply

    def close(self) -> None:
        self.is_open = False
        self._on_reply = None
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_open = False
        self._deliver(None)

    def data_received(self, data: bytes) -> None:
        data = self._pending = self._pending + data
        end = data.find(b"\r\n\r\n") + 4
        if end >= 4:
            head = data[:end]
            if len(data) >= end + int(_header(head, b"content-length") or 0):
                self._pending = b""
                self._deliver(Reply(head, data[end:], time.perf_counter()))

    def _deliver(self, reply: Reply | None) -> None:
        on_reply, self._on_reply = self._on_reply, None
        if on_reply:
            on_reply(reply)


class Browser:
    """A cookie jar, and up to six kept-alive connections opened as they are needed."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.cookies: dict[str, str] = {}
        self.origin = f"http://{LOOPBACK}:{port}"
        self.received = 0  # In bytes.
        self._idle: list[Connection] = []
        self._turns = asyncio.Semaphore(6)

    def request(self, method: str, path: str, headers: dict[str, str], body: bytes = b"") -> bytes:
        fields = {
            "Host": f"{LOOPBACK}:{self.port}",
            "Connection": "keep-alive",
            "User-Agent": _USER_AGENT,
            "Accept": "*/*",
            "Accept-Encoding": "gzip, deflate",
            "Accept-Language": "en-US,en;q=0.9",
            **headers,
        }
        if self.cookies:
            fields["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        return f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode() + body

    async def get(self, path: str, headers: dict[str, str] | None = None) -> Reply:
        return await self._exchange(self.request("GET", path, headers or {}))

    async def post(
        self, path: str, form: dict[str, str], headers: dict[str, str] | None = None
    ) -> Reply:
        body = urlencode({"csrfmiddlewaretoken": self.cookies.get("csrftoken", ""), **form})
        fields = {
            "Origin": self.origin,
            "Content-Type": "application/x-www-form-urlencoded",
            "Content-Length": str(len(body)),
            **(headers or {}),
        }
        return await self._exchange(self.request("POST", path, fields, body.encode()))

    async def upload(self, path: str, name: str, content: bytes) -> Reply:
        part = b'--boundary\r\nContent-Disposition: form-data; name="file"; filename="%b"\r\n\r\n'
        body = part % name.encode() + content + b"\r\n--boundary--\r\n"
        fields = {
            "X-CSRFToken": self.cookies["csrftoken"],
            "Content-Type": "multipart/form-data; boundary=boundary",
            "Content-Length": str(len(body)),
        }
        return await self._exchange(self.request("POST", path, fields, body))

    def take_idle(self) -> Connection | None:
        while self._idle:
            if (connection := self._idle.pop()).is_open:
                return connection
        return None

    async def take_connection(self) -> Connection:
        return self.take_idle() or await Connection.to(self.port)

    def close_idle(self) -> None:
        while self._idle:
            self._idle.pop().close()

    async def _exchange(self, request: bytes) -> Reply:
        async with self._turns:
            connection = await self.take_connection()
            try:
                reply = await connection.exchange(request)
            except BaseException:
                connection.close()
                raise
            self._idle.append(connection)
        self.received += reply.size
        for line in reply.head.decode("latin-1").split("\r\n"):
            if line.startswith("set-cookie: "):
                name, _, value = line.removeprefix("set-cookie: ").split(";")[0].partition("=")
                self.cookies[name] = value
        return reply
