"""gunicorn's `asgi` worker, made fit for thousands of held connections."""

import asyncio
import socket

from gunicorn.workers.gasgi import ASGIWorker

from battleship_site.server.longpoll.application import Front
from battleship_site.server.longpoll.collector import Collector
from battleship_site.server.longpoll.open_files import raise_open_files_limit

# Phones vanish without closing their connections, and gunicorn sets no deadline on one that has
# yet to send a request or has stopped reading. With these the kernel ends it after two minutes.
_DEAD_PEER_OPTIONS = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 20, "TCP_USER_TIMEOUT": 120_000}
_QUIET_SECONDS = 0.25


class Worker(ASGIWorker):  # type: ignore[misc]
    def run(self) -> None:
        raise_open_files_limit()
        self._collector = Collector()
        self._tuning = self.loop.create_task(self._tune_listeners())
        super().run()

    def notify(self) -> None:
        """gunicorn's heartbeat, once a second."""
        super().notify()
        self._collector.collect_if_due()

    def handle_exit_signal(self) -> None:
        """Stop gracefully. ASGI's own shutdown event comes only after all connections end."""
        super().handle_exit_signal()
        self._stop_serving()
        self._leaving = self.loop.create_task(self._leave_when_quiet())

    def handle_quit_signal(self) -> None:
        super().handle_quit_signal()
        self._stop_serving()

    def _stop_serving(self) -> None:
        for server in self.servers:
            server.close()
        if isinstance(self.asgi, Front):
            self.asgi.feed.stop()

    async def _leave_when_quiet(self) -> None:
        """gunicorn would wait out its whole graceful timeout for one idle connection."""
        await asyncio.sleep(_QUIET_SECONDS)
        while isinstance(self.asgi, Front) and self.asgi.busy:
            await asyncio.sleep(_QUIET_SECONDS)
        super().handle_quit_signal()

    async def _tune_listeners(self) -> None:
        while len(self.servers) < len(self.sockets):
            await asyncio.sleep(0.01)
        for listener in self.sockets if self.alive else ():
            # Starting a server resets the backlog to asyncio's 100, whatever gunicorn was told.
            listener.sock.listen(self.cfg.backlog)
            if listener.sock.family != socket.AF_UNIX:
                _end_dead_connections(listener.sock)


def _end_dead_connections(listener: socket.socket) -> None:
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _DEAD_PEER_OPTIONS.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
