"""The real server, as the tests run it."""

from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.rig import server as rig
from benchmarks.rig.server import ADMIN_PASSWORD, ADMIN_USER, HOST_NAME, ROOT, wait_until
from benchmarks.rig.sql import query
from tests.support import migrated

__all__ = ["ADMIN_PASSWORD", "ADMIN_USER", "HOST_NAME", "ROOT", "Server", "wait_until"]


class Server(rig.Server):
    """It starts from a migrated database, hashes passwords cheaply, and has a clock that moves.

    With `as_shipped`, or with a program that cannot import these tests, it does none of that.
    """

    def __init__(self, folder, *, as_shipped=False, **options):
        super().__init__(folder, **options)
        self._takes_shortcuts = not as_shipped and self.env["PYTHONPATH"] == str(ROOT)
        self._clock_file, self._clock_offset = self.folder / "clock", timedelta()
        if self._takes_shortcuts:
            self.env["TEST_CLOCK_FILE"] = str(self._clock_file)
            self.env.setdefault("DJANGO_SETTINGS_MODULE", "tests.support.server_settings")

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
        return super().start()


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
def _lasting_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("shared-site")) as running:
        yield running


@pytest.fixture
def shared_server(_lasting_server):
    """One site for all the tests that only add sessions of their own, and leave it as it runs."""
    yield _lasting_server
    # A game that runs by itself would play on, and slow every later test.
    cancelled = "closed_at = CURRENT_TIMESTAMP, ending = 'cancelled', due_at = NULL, due_step = ''"
    query(_lasting_server, f"UPDATE sessions_app_session SET {cancelled} WHERE closed_at IS NULL")
