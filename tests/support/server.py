"""The real `battleship serve`, in a process group of its own, on loopback."""

import contextlib
import http.client
import os
import signal
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support import forked, migrated
from tests.support.client import Client
from tests.support.ports import free_port

ROOT = Path(__file__).resolve().parents[2]
HOST_NAME = "club.test"
ADMIN_USER = "admin"
ADMIN_PASSWORD = "correct-horse-battery"


def wait_until(condition, what, seconds=60):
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

    Under pytest it takes shortcuts: it starts from a copy of a migrated database, is forked from a
    process that has imported the libraries, hashes passwords cheaply, and has a clock that
    `move_clock` moves. With `as_shipped`, and in benchmarks, it takes none.
    """

    under_pytest = False

    def __init__(
        self,
        folder,
        *,
        database_url=None,
        env=None,
        arguments=(),
        port=None,
        program=None,
        as_shipped=False,
    ):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = self.folder / "data"
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.public_url = f"http://{HOST_NAME}:{self.port}"
        self.arguments = list(arguments)
        self.program = program or [sys.executable, "-m", "battleship_site"]
        self.process = None
        # Another program, such as an installed one, may not be able to import these tests.
        path = (env or {}).get("PYTHONPATH", None if program else str(ROOT))
        self._takes_shortcuts = self.under_pytest and not as_shipped and path == str(ROOT)
        self._clock_file, self._clock_offset = self.folder / "clock", timedelta()
        ours = ("BATTLESHIP_", "DJANGO_")
        self.env = {
            **{name: value for name, value in os.environ.items() if not name.startswith(ours)},
            "PYTHONPATH": path,
            "DATABASE_URL": database_url,
            "BATTLESHIP_DATA_DIR": str(self.data_dir),
            "BATTLESHIP_PUBLIC_URL": self.public_url,
            "BATTLESHIP_ADMIN_USER": ADMIN_USER,
            "BATTLESHIP_ADMIN_PASSWORD": ADMIN_PASSWORD,
            # Shared, so that the static files are compressed once and not for every server.
            "BATTLESHIP_STATIC_DIR": str(ROOT / ".pytest_cache" / "static"),
        }
        if self._takes_shortcuts:
            self.env["TEST_CLOCK_FILE"] = str(self._clock_file)
            self.env["DJANGO_SETTINGS_MODULE"] = "tests.support.server_settings"
        self.env |= env or {}

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def log(self):
        """All that it has printed, over all its starts."""
        return (self.folder / "server.log").read_text()

    def now(self):
        """The time on the server's clock."""
        return datetime.now(UTC) + self._clock_offset

    def move_clock(self, to):
        """Move `timezone.now()` to a datetime or by a timedelta, from where it goes on ticking."""
        assert self._takes_shortcuts, "The clock of a server as shipped cannot be moved."
        self._clock_offset += to if isinstance(to, timedelta) else to - self.now()
        draft = self._clock_file.with_suffix(".part")
        draft.write_text(str(self._clock_offset.total_seconds()))
        draft.replace(self._clock_file)

    def start(self):
        is_usual = self.env["BATTLESHIP_DATA_DIR"] == str(self.data_dir)
        is_new = is_usual and not self.env["DATABASE_URL"] and not self.data_dir.exists()
        if self._takes_shortcuts and is_new:
            migrated.copy_to(self.data_dir / "battleship.sqlite3")
        return self.launch([*self.program, "serve", "--port", str(self.port), *self.arguments])

    def launch(self, command):
        self.process = self._spawn(command, self.folder / "server.log")
        try:
            wait_until(self._is_up, "the server to start", seconds=180)
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self):
        """SIGTERM, as a service manager would send it. Returns the exit status."""
        if self.process is None:
            return None
        process = self.process
        process.terminate()
        try:
            return process.wait(30)
        finally:
            self.kill()

    def kill(self):
        """SIGKILL, to the workers too."""
        if self.process is not None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None
            wait_until(self._port_is_free, "the workers to die")

    def restart(self):
        self.stop()
        return self.start()

    def run(self, *arguments):
        """Run another `battleship` command on this site, and return the CompletedProcess."""
        command = [*self.program, *map(str, arguments)]
        if self._may_fork(command):
            return forked.run(command, timeout=300, **self._surroundings())
        return subprocess.run(
            command, capture_output=True, text=True, timeout=300, **self._surroundings()
        )

    def python(self, code):
        """Run Python on this site with Django set up, and return what it printed."""
        done = self.run("manage", "shell", "--verbosity", "0", "--command", code)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def client(self, **options):
        return Client(self.port, **options)

    def admin(self):
        return self.client().sign_in(ADMIN_USER, ADMIN_PASSWORD)

    def _may_fork(self, command):
        is_module = self.program[:2] == [sys.executable, "-m"]
        return self._takes_shortcuts and is_module and command[:3] == self.program

    def _spawn(self, command, log):
        log.touch()
        if self._may_fork(command):
            return forked.Process(command, stdout=log, stderr=log, **self._surroundings())
        with log.open("a") as file:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
                **self._surroundings(),
            )

    def _surroundings(self):
        env = {name: value for name, value in self.env.items() if value is not None}
        return {"cwd": self.folder, "env": env}

    def _is_up(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"The server stopped:\n{self.log}")
        try:
            return self.client(timeout=5).get("/healthz").status == 200
        except (OSError, http.client.HTTPException):
            return False

    def _port_is_free(self):
        with socket.socket() as probe:
            probe.settimeout(1)
            return probe.connect_ex(("127.0.0.1", self.port)) != 0


def pytest_configure():
    Server.under_pytest = True


@pytest.fixture
def make_server(tmp_path_factory):
    """Makes servers, not yet started, that are stopped and show their logs when the test ends."""
    made = []

    def make(**options):
        made.append(Server(tmp_path_factory.mktemp("site"), **options))
        return made[-1]

    yield make
    for server in made:
        server.kill()
        if (server.folder / "server.log").exists():
            print(server.log)


@pytest.fixture
def server(make_server):
    """A new site on SQLite, for this test alone."""
    return make_server().start()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """One site for all the tests that only add sessions of their own, and leave it as it runs."""
    with Server(tmp_path_factory.mktemp("shared-site")) as running:
        yield running
