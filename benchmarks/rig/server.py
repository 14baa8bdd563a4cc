"""The real `battleship serve`, in a process group of its own, on loopback."""

import contextlib
import fcntl
import http.client
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar

from benchmarks.rig.client import Client

ROOT = Path(__file__).resolve().parents[2]
HOST_NAME = "club.test"
ADMIN_USER = "admin"
ADMIN_PASSWORD = "correct-horse-battery"

_T = TypeVar("_T")
# The system gives ports from 32,768 up to any program that asks, or that opens a connection.
_untried_ports = iter(range(20_000, 32_768))


def free_port() -> int:
    """A port that no other run of the tests or benchmarks is given until this process ends."""
    for port in _untried_ports:
        with contextlib.suppress(OSError):
            fcntl.lockf(_reservations(), fcntl.LOCK_EX | fcntl.LOCK_NB, 1, port)
            socket.create_server(("127.0.0.1", port)).close()
            return port
    raise RuntimeError("No port is free.")


@cache
def _reservations() -> int:
    """An open file in which each process locks one byte for each of its ports."""
    file = Path(tempfile.gettempdir(), f"battleship-ports-{os.getuid()}")
    return os.open(file, os.O_RDWR | os.O_CREAT, 0o600)


def wait_until(condition: Callable[[], _T], what: str, seconds: float = 60) -> _T:
    """Return the condition's first true value. The limit only stops a broken test hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return value


class Server:
    """`with Server(folder) as server:` starts one and stops it.

    `url` is its address on loopback. `public_url` is its address under a made-up host name, which
    only the tests' browser knows. In `env`, None unsets a variable.
    """

    def __init__(
        self,
        folder: Path | str,
        *,
        database_url: str | None = None,
        env: Mapping[str, str | None] | None = None,
        arguments: Iterable[str] = (),
        port: int | None = None,
        program: Sequence[str] | None = None,
    ) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = self.folder / "data"
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.public_url = f"http://{HOST_NAME}:{self.port}"
        self.arguments = list(arguments)
        self.program = program or [sys.executable, "-m", "battleship_site"]
        self.process: subprocess.Popen[bytes] | None = None
        ours = ("BATTLESHIP_", "DJANGO_")
        self.env: dict[str, str | None] = {
            **{name: value for name, value in os.environ.items() if not name.startswith(ours)},
            # Another program, such as an installed one, must not import from this checkout.
            "PYTHONPATH": None if program else str(ROOT),
            "DATABASE_URL": database_url,
            "BATTLESHIP_DATA_DIR": str(self.data_dir),
            "BATTLESHIP_PUBLIC_URL": self.public_url,
            "BATTLESHIP_ADMIN_USER": ADMIN_USER,
            "BATTLESHIP_ADMIN_PASSWORD": ADMIN_PASSWORD,
            # Shared, so that the static files are compressed once and not for every server.
            "BATTLESHIP_STATIC_DIR": str(ROOT / ".pytest_cache" / "static"),
        }
        self.env |= env or {}

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def log(self) -> str:
        """All that it has printed, over all its starts."""
        return (self.folder / "server.log").read_text()

    def start(self) -> Self:
        return self.launch([*self.program, "serve", "--port", str(self.port), *self.arguments])

    def launch(self, command: Sequence[str]) -> Self:
        if not self._port_is_free():
            # That program's answers would be taken for this server's.
            raise RuntimeError(f"Another program is listening on port {self.port}.")
        with (self.folder / "server.log").open("ab") as log:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._surroundings(),
            )
        try:
            wait_until(self._is_up, "the server to start", seconds=180)
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self) -> int | None:
        """SIGTERM, as a service manager would send it. Returns the exit status."""
        if self.process is None:
            return None
        process = self.process
        process.terminate()
        try:
            return process.wait(30)
        finally:
            self.kill()

    def kill(self) -> None:
        """SIGKILL, to the workers too."""
        if self.process is not None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None
            wait_until(self._port_is_free, "the workers to die")

    def restart(self) -> Self:
        self.stop()
        return self.start()

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        """Run another `battleship` command on this site, and return the CompletedProcess."""
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, text=True, timeout=300, **self._surroundings()
        )

    def python(self, code: str) -> str:
        """Run Python on this site with Django set up, and return what it printed."""
        done = self.run("manage", "shell", "--verbosity", "0", "--command", code)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def client(self, **options: Any) -> Client:
        return Client(self.port, **options)

    def admin(self) -> Client:
        return self.client().sign_in(ADMIN_USER, ADMIN_PASSWORD)

    def _surroundings(self) -> dict[str, Any]:
        env = {name: value for name, value in self.env.items() if value is not None}
        return {"cwd": self.folder, "env": env}

    def _is_up(self) -> bool:
        if self.process is None or self.process.poll() is not None:
            raise RuntimeError(f"The server stopped:\n{self.log}")
        try:
            return self.client(timeout=5).get("/healthz").status == 200
        except (OSError, http.client.HTTPException):
            return False

    def _port_is_free(self) -> bool:
        with socket.socket() as probe:
            probe.settimeout(1)
            return probe.connect_ex(("127.0.0.1", self.port)) != 0
