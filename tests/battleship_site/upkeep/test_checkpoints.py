import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from battleship_site.config import environment
from battleship_site.upkeep import checkpoints


@pytest.fixture
def file(tmp_path, monkeypatch):
    file = tmp_path / "site.sqlite3"
    site = SimpleNamespace(vendor="sqlite", settings_dict={"NAME": str(file)})
    monkeypatch.setattr(checkpoints, "connection", site)
    return file


@pytest.fixture
def database(file):
    """Opened as the site opens its own, and given more than a log's worth of rows."""
    with closing(sqlite3.connect(file, isolation_level=None, timeout=0)) as database:
        database.executescript(environment.sqlite_database(file)["OPTIONS"]["init_command"])
        database.execute("CREATE TABLE rows AS SELECT zeroblob(6000000) AS value")
        database.execute("INSERT INTO rows VALUES (1)")
        yield database


@pytest.mark.parametrize(
    ("version", "has_bug"),
    [
        *(((3, *rest), True) for rest in [(31, 1), (40, 9), (44, 5), (45, 7), (50, 6), (51, 2)]),
        *(((3, *rest), False) for rest in [(44, 6), (50, 7), (51, 3), (53, 0)]),
    ],
)
def test_the_versions_with_the_bug_are_known(version, has_bug):
    assert checkpoints.has_wal_reset_bug(version) == has_bug


def test_only_our_checkpoint_empties_the_log(file, database):
    assert file.stat().st_size < 100_000
    checkpoints.checkpoint_if_due()
    assert file.stat().st_size > 6_000_000
    database.execute("INSERT INTO rows VALUES (2)")
    assert file.with_name("site.sqlite3-wal").stat().st_size <= environment.SQLITE_LOG_BYTES


def test_no_checkpoint_begins_while_somebody_is_writing(file, database):
    database.execute("BEGIN IMMEDIATE")
    checkpoints.checkpoint_if_due()
    assert file.stat().st_size < 100_000
    database.execute("ROLLBACK")
    checkpoints.checkpoint_if_due()
    assert file.stat().st_size > 6_000_000


def test_nobody_can_commit_as_a_checkpoint_begins(database, monkeypatch):
    refusals = []

    def try_writing(statement):
        if "wal_checkpoint" in statement:
            try:
                database.execute("INSERT INTO rows VALUES (2)")
            except sqlite3.OperationalError as error:
                refusals.append(str(error))

    def watched(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(try_writing)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    checkpoints.checkpoint_if_due()
    assert set(refusals) == {"database is locked"}
    assert database.execute("SELECT count(*) FROM rows").fetchone() == (2,)
