"""The short version of `python -m benchmarks.faults`."""

import pytest

from benchmarks.faults.actors import Fault
from benchmarks.faults.run import FaultRun
from benchmarks.rig.sql import query

pytestmark = pytest.mark.slow


def test_killing_the_server_loses_nothing_and_leaves_nothing_half_done(make_server, database_url):
    run = FaultRun(make_server(database_url=database_url).start())
    kills = 0
    while kills < 4 or len({kind for kind, fate in run.tally() if fate == "acknowledged"}) < 4:
        run.kill_once()
        kills += 1
        assert kills < 20, f"Some kind of action never got through: {run.tally()}"


def test_the_run_notices_half_an_action(server):
    run = FaultRun(server)
    query(server, "INSERT INTO sessions_app_seat (rejoin_code) VALUES ('ABCDEFGHJKMN')")
    with pytest.raises(Fault, match="Seats with no entry"):
        run.check()


def test_the_run_notices_a_lost_action(server):
    run = FaultRun(server)
    server.run("backup", "earlier")
    run.kill_once()
    server.stop()
    server.run("restore", "--force", "earlier")
    server.start()
    with pytest.raises(Fault, match="The steps of game"):
        run.check()
