"""The gunicorn worker: uvicorn's, taught to let held polls go when it is told to stop."""

import os
import signal
import socket
import sys
from types import FrameType
from typing import Any

import uvicorn
from uvicorn_worker import UvicornWorker

from battleship_site.server.application import Front
from battleship_site.server.protocol import Connection

# A thread lets go of Python's interpreter lock at every query, and must then wait this long to
# get it back from a thread that is computing. At the usual 5 ms, that adds a second to a call.
SWITCH_SECONDS = 0.0002


class Worker(UvicornWorker):  # type: ignore[misc]
    CONFIG_KWARGS: dict[str, Any] = {
        "loop": "uvloop",
        "http": Connection,
        "ws": "none",
        "lifespan": "off",
        "access_log": False,
        "server_header": False,
        # The site's own middleware decides which proxies to believe.
        "proxy_headers": False,
        "timeout_notify": 1,
        "timeout_graceful_shutdown": 4,
    }

    def run(self) -> None:
        sys.setswitchinterval(SWITCH_SECONDS)
        self.config.app = self.wsgi
        self._server = _Server(self.config, self.wsgi)
        # gunicorn sends SIGQUIT after Ctrl+C. uvicorn handles the other two while it runs, and
        # raises them again once it has stopped, which would otherwise look like a crash.
        for number in (signal.SIGQUIT, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        self._server.run(self.sockets)

    async def callback_notify(self) -> None:
        """Tell gunicorn that this worker is alive, and stop if gunicorn itself has been killed."""
        await super().callback_notify()
        if os.getppid() != self.ppid:
            self._server.should_exit = True

    def _stop(self, number: int, frame: FrameType | None) -> None:
        self._server.should_exit = True


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, front: Front) -> None:
        super().__init__(config)
        self._front = front

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for every open request to end, and a held poll would not.
        self._front.feed.stop()
        await super().shutdown(sockets)
