"""A full disk or an absent database stops play plainly, loses nothing, and passes by itself."""

import resource
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.server import wait_until
from tests.support.whole_games import Game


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


@pytest.mark.parametrize("room", [0, 6000], ids=["no room", "room for part of a call"])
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


def test_postgresql_goes_away(make_server, postgres):
    server = make_server(database_url=postgres.new_database()).start()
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
