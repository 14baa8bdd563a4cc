"""The short version of `python -m benchmarks.faults`."""

import random

import pytest

from benchmarks.faults.actors import Fault
from benchmarks.faults.run import ENV, FaultRun
from benchmarks.faults.unattended import Gunners
from benchmarks.rig.sql import query
from tests.support.server import wait_until

pytestmark = pytest.mark.slow

KINDS = {"join", "call", "undo", "resolve"}
KINDS |= {"aim", "autopilot's call", "unhosted call", "notification"}


@pytest.fixture
def server(make_server):
    return make_server(env=ENV).start()


@pytest.fixture
def run(server):
    with FaultRun(server) as run:
        yield run


def test_killing_the_server_loses_nothing_and_leaves_nothing_half_done(make_server, database_url):
    with FaultRun(make_server(database_url=database_url, env=ENV).start()) as run:
        kills = 0
        while kills < 4 or not all(run.tally()[kind, "acknowledged"] for kind in KINDS):
            run.kill_once()
            kills += 1
            assert kills < 20, f"Some kind of action never got through: {run.tally()}"


def test_the_run_notices_half_an_action(server, run):
    query(server, "INSERT INTO sessions_app_seat (rejoin_code) VALUES ('ABCDEFGHJKMN')")
    with pytest.raises(Fault, match="Seats with no entry"):
        run.check()


def test_the_run_notices_a_lost_aim(server):
    gunners = Gunners(server, random.Random(0))
    gunners.game.act("autopilot", seconds=0)
    wait_until(lambda: gunners.act() or gunners.steps, "an aim to be taken")
    query(server, "DELETE FROM calls_aim")
    with pytest.raises(Fault, match="neither held nor fired"):
        gunners.check()


def test_the_run_notices_a_lost_action(server, run):
    server.run("backup", "earlier")
    run.kill_once()
    server.stop()
    server.run("restore", "--force", "earlier")
    server.start()
    with pytest.raises(Fault, match="The steps of game"):
        run.check()
