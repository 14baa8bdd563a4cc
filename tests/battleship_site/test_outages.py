"""A full disk or an absent database stops play plainly, loses nothing, and passes by itself."""

import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from benchmarks.rig.games import Game
from tests.support.server import wait_until


@contextmanager
def file_size_limit(server, size):
    if not hasattr(resource, "prlimit"):
        pytest.skip("Run this test on Linux: it limits a process that is already running")
    main = server.process.pid
    workers = map(int, Path(f"/proc/{main}/task/{main}/children").read_text().split())
    usual = {pid: resource.prlimit(pid, resource.RLIMIT_FSIZE) for pid in workers}
    for pid, (_, hard) in usual.items():
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, hard))
    yield
    for pid, limits in usual.items():
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)


def assert_stand_by(response):
    assert response.status == 503
    assert "Stand by" in response.text


def assert_play_resumes(server, game):
    wait_until(lambda: server.client().get("/healthz").status == 200, "health")
    assert game.record()["calls"] == ["A1"]
    game.act("call", coordinate="B2")
    assert "B2" in game.feed().text
    assert "Traceback" not in server.log


@pytest.mark.parametrize(
    "room",
    [pytest.param(0, marks=pytest.mark.slow), 6000],
    ids=["no room", "room for part of a call"],
)
def test_a_full_disk(server, room):
    game = Game.start(server, server.admin(), "radio")
    lobby = Game.announce(server, game.host, "radio", names=())
    game.act("call", coordinate="A1")
    journal = server.data_dir / "battleship.sqlite3-wal"

    with file_size_limit(server, journal.stat().st_size + room):
        assert server.client().get("/healthz").status == 503
        assert_stand_by(game.attempt("call", coordinate="B2"))
        assert_stand_by(server.client().post(f"/g/{lobby.code}/join/", {"name": "Late"}))
        assert game.fleet_of("Ada"), "reading needs no room"
        assert "B2" not in game.feed().text

    assert lobby.record()["roster"] == []
    assert_play_resumes(server, game)


@pytest.mark.slow
def test_while_another_program_holds_the_write_lock_pages_are_read_and_health_says_so(server):
    game = Game.start(server, server.admin(), "radio")
    salvo = Game.start(server, game.host, "salvo")
    lobbies = [Game.announce(server, game.host, "radio", names=()) for _ in range(6)]
    other = sqlite3.connect(server.data_dir / "battleship.sqlite3", isolation_level=None)

    with ThreadPoolExecutor(8) as people, closing(other):
        other.execute("BEGIN IMMEDIATE")
        writes = [people.submit(game.attempt, "call", coordinate="A1")] + [
            people.submit(server.client().post, f"/g/{lobby.code}/join/", {"name": "Late"})
            for lobby in lobbies
        ]
        assert server.client().get("/healthz").status == 503
        for each in (game, salvo):
            assert each.fleet_of("Ada")
            for page in ("", "live/", "results/", "record.json"):
                assert server.client().get(f"/g/{each.code}/{page}").status == 200
            assert game.host.get(f"/organize/{each.code}/").status == 200
        assert not any(write.done() for write in writes)

    assert [write.result().status for write in writes] == [302] + [200] * 6
    assert_play_resumes(server, game)


@pytest.mark.slow
def test_postgresql_goes_away(make_server, postgres):
    server = make_server(database_url=postgres.new_database(migrated=True)).start()
    game = Game.start(server, server.admin(), "radio")
    game.act("call", coordinate="A1")

    postgres.stop()
    try:
        assert server.client().get("/healthz").status == 503
        assert_stand_by(game.attempt("call", coordinate="B2"))
        for path in ("/", f"/g/{game.code}/board/", "/admin/", "/nowhere/"):
            assert_stand_by(game.host.get(path))
        wait_until(lambda: "The clock failed" in server.log, "the clock to notice")
    finally:
        postgres.start()

    wait_until(lambda: "The clock is running again" in server.log, "the clock to recover")
    assert_play_resumes(server, game)
