"""The server's processes: gunicorn, its worker, and the limits that they run under."""

import gc
import os
import resource
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

import uvicorn
from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string
from gunicorn.app.base import BaseApplication
from uvicorn_worker import UvicornWorker

from battleship_site.server.application import Front
from battleship_site.server.protocol import Connection

_OPTIONS = {
    "worker_class": "battleship_site.server.process.Worker",
    "backlog": 4096,
    # Longer than a proxy keeps an idle connection, so that the proxy is the one to close it.
    "keepalive": 75,
    "graceful_timeout": 5,
    "timeout": 60,
    "control_socket_disable": True,
    "proc_name": "battleship",
}
# A phone that loses its signal never closes its connection. With these options, where the system
# has them, the kernel ends such a connection after two minutes.
_DEAD_PEER_OPTIONS = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 20, "TCP_USER_TIMEOUT": 120_000}
# A thread lets go of Python's interpreter lock at every query, and must then wait this long to
# get it back from a thread that is computing. At the usual 5 ms, that adds a second to a call.
SWITCH_SECONDS = 0.0002
# The second is the most that macOS grants.
_OPEN_FILES_WANTED = (65_536, 10_240)


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return import_string("battleship_site.asgi.application")


class Worker(UvicornWorker):  # type: ignore[misc]
    CONFIG_KWARGS: dict[str, Any] = {
        "loop": "asyncio",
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
        # What is loaded by now stays. Searching it for garbage stopped every thread for 0.1 s.
        gc.freeze()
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


def run(
    listener: socket.socket,
    workers: int | None,
    on_ready: Callable[[], None],
    in_each_worker: Callable[[], None],
) -> None:
    """Serve until a signal ends the process."""
    # A connection must not be shared with the workers that are about to be forked.
    connections.close_all()
    _end_dead_connections(listener)
    _Gunicorn(
        {
            "bind": f"fd://{listener.detach()}",
            "workers": workers or 1,
            "logconfig_dict": _logging(),
            "when_ready": lambda arbiter: on_ready(),
            "post_worker_init": lambda worker: in_each_worker(),
            **_OPTIONS,
        }
    ).run()


def raise_open_files_limit() -> int:
    """Raise this process's limit as far as it is allowed and is useful, and return it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _OPEN_FILES_WANTED:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= limit:
            return max(soft, limit)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return limit
    return soft


def poll_capacity(open_files: int) -> int:
    """How many polls may be held while leaving files for pages and the database."""
    return open_files - min(open_files // 4, 1000)


def _end_dead_connections(listener: socket.socket) -> None:
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _DEAD_PEER_OPTIONS.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def _logging() -> dict[str, Any]:
    config: dict[str, Any] = settings.LOGGING
    # uvicorn's worker borrows the handlers of gunicorn's error log, so that log needs its own.
    errors = {"handlers": ["stderr"], "level": "WARNING", "propagate": False}
    access = {"handlers": [], "level": "WARNING", "propagate": False}
    loggers = {**config["loggers"], "gunicorn.error": errors, "gunicorn.access": access}
    return {**config, "loggers": loggers}
