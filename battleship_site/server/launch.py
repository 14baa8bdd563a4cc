"""gunicorn, started from Python on a socket that is already open."""

import socket
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from battleship_site.server import gunicorn_config, jobs


class _Logger(Logger):  # type: ignore[misc]
    # Given any logging configuration, gunicorn would prepare a line for each poll, then drop it.
    access_log_enabled = False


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
    _Gunicorn(
        {
            "bind": f"fd://{listener.detach()}",
            "workers": workers or gunicorn_config.DEFAULT_WORKERS,
            "logger_class": _Logger,
            "logconfig_dict": _logging(),
            "when_ready": lambda arbiter: on_ready(),
            "post_worker_init": lambda worker: jobs.start(),
            **gunicorn_config.options(),
        }
    ).run()


def _logging() -> dict[str, Any]:
    config: dict[str, Any] = settings.LOGGING
    quiet = {"handlers": [], "level": "WARNING", "propagate": True}
    loggers = {**config["loggers"], "gunicorn.error": quiet, "gunicorn.access": quiet}
    return {**config, "loggers": loggers}
