"""gunicorn, started from Python on a socket that is already open."""

import socket
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string
from gunicorn.app.base import BaseApplication

from battleship_site.server import jobs

_OPTIONS = {
    "worker_class": "battleship_site.server.worker.Worker",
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


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return import_string("battleship_site.asgi.application")


def run(listener: socket.socket, workers: int | None, on_ready: Callable[[], None]) -> None:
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
            "post_worker_init": lambda worker: jobs.start(),
            **_OPTIONS,
        }
    ).run()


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
