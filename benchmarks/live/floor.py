"""The floor: the least that any server must do. One durable commit, then wake every held request.

`POST /?size=N` commits and answers all held requests with N bytes. It has no Django, no deadlines
and no care for clients that leave. gunicorn runs it with the site's own worker and options.
"""

import asyncio
import os
import sqlite3
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
from gunicorn.app.base import BaseApplication

from battleship_site.server import gunicorn_config
from battleship_site.server.messages import Receive, Scope, Send
from benchmarks.live.wire import LOOPBACK


def _connect() -> Callable[[str], object]:
    """A function that runs one statement in a durable transaction of its own."""
    if url := os.environ.get("DATABASE_URL"):
        return psycopg.connect(url, autocommit=True).execute
    path = Path(os.environ["BATTLESHIP_DATA_DIR"], "floor.sqlite3")
    database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
    return database.execute


class Floor:
    def __init__(self) -> None:
        self._execute = _connect()
        self._execute("CREATE TABLE IF NOT EXISTS floor_calls (revision integer)")
        self._thread = ThreadPoolExecutor(1)
        self._revision = 0
        self._body = b""
        self._moved = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        number = int(scope["query_string"].partition(b"=")[2] or -1)
        if scope["method"] == "POST":
            await self._commit(number)
        elif number == self._revision:
            await self._moved.wait()
        headers = [
            (b"content-length", b"%d" % len(self._body)),
            (b"x-revision", b"%d" % self._revision),
            (b"x-poll-wait", b"0"),
        ]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": self._body})

    async def _commit(self, size: int) -> None:
        statement = f"INSERT INTO floor_calls VALUES ({self._revision + 1})"
        await asyncio.get_running_loop().run_in_executor(self._thread, self._execute, statement)
        self._revision += 1
        self._body = os.urandom(size)
        self._moved.set()
        self._moved.clear()


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def load_config(self) -> None:
        options = {"bind": f"{LOOPBACK}:{sys.argv[1]}", **gunicorn_config.options()}
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Floor:
        return Floor()


if __name__ == "__main__":
    _Gunicorn().run()
