"""A test's processes run on its worker's cores, unless it asks for every one."""

import os

import pytest

from tests.support import cores

pytestmark = pytest.mark.skipif(cores.EVERY is None, reason="This system has no choice of cores.")


def test_a_server_stays_on_its_workers_cores(server):
    assert os.sched_getaffinity(server.process.pid) == set(cores.workers_share())


@pytest.mark.every_core
def test_a_marked_tests_server_has_every_core(server):
    assert os.sched_getaffinity(server.process.pid) == cores.EVERY


def test_a_test_without_a_server_has_every_core():
    assert cores.in_use() == cores.EVERY


@pytest.mark.parametrize(("worker", "share"), [("gw0", [0, 2]), ("gw1", [1, 3])])
def test_workers_share_the_cores_out(monkeypatch, worker, share):
    monkeypatch.setattr(cores, "EVERY", {0, 1, 2, 3})
    monkeypatch.setenv("PYTEST_XDIST_WORKER", worker)
    monkeypatch.setenv("PYTEST_XDIST_WORKER_COUNT", "2")
    assert cores.workers_share() == share
