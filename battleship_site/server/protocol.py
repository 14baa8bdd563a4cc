"""uvicorn's HTTP/1.1 connection, with limits on a request's head and a fast way to tell a crowd.

This extends a class that uvicorn does not promise to keep, so pyproject.toml pins its version.
"""

import asyncio
import weakref
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from battleship_site.server.asgi_messages import DIRECT_LINE

# uvicorn itself would let a request line and its headers grow, and take, for ever.
HEAD_BYTES = 64 * 1024
HEAD_SECONDS = 60


class Connection(HttpToolsProtocol):
    _head_bytes: int | None = None  # A number only while a request's head is arriving.
    _head_deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_head_deadline()

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_head_deadline()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._head_bytes is not None and not self.transport.is_closing():
            self._head_bytes += len(data)
            if self._head_bytes > HEAD_BYTES:
                self.send_400_response("The request's address and headers are too long.")
            elif not self._head_deadline:
                self._start_head_deadline()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._head_bytes = 0

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._cancel_head_deadline()
        super().on_headers_complete()
        cast(dict[str, Any], self.scope)[DIRECT_LINE] = _DirectLine(self.cycle)

    def _start_head_deadline(self) -> None:
        self._head_deadline = self.loop.call_later(HEAD_SECONDS, self.transport.close)

    def _cancel_head_deadline(self) -> None:
        if self._head_deadline:
            self._head_deadline.cancel()
            self._head_deadline = None


class _DirectLine:
    """Through ASGI, uvicorn would check and join the same headers again for every phone."""

    __slots__ = ("_cycle",)

    def __init__(self, cycle: RequestResponseCycle) -> None:
        # The cycle refers to the scope, and the scope to this. A strong reference would close a
        # loop, and every finished request would then stay in memory until a garbage collection.
        self._cycle: RequestResponseCycle = weakref.proxy(cycle)

    def write(self, response: bytes) -> bool:
        cycle = self._cycle
        if not cycle.keep_alive or cycle.flow.write_paused or cycle.transport.is_closing():
            return False
        cycle.response_started = True
        cycle.transport.write(response)
        return True

    def finish(self) -> None:
        cycle = self._cycle
        cycle.response_complete = True
        if not cycle.keep_alive:  # The server has begun to stop since the write.
            cycle.transport.close()
        cycle.on_response()
