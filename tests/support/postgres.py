"""Fixtures for the tests that need PostgreSQL."""

import pytest

from benchmarks.rig.postgres import Cluster, find_programs


@pytest.fixture(scope="session")
def postgres():
    """One cluster for the whole run. A test that stops it must start it again."""
    if find_programs() is None:
        pytest.skip("Install PostgreSQL to run this test: apt install postgresql")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Runs the test twice: with None for SQLite, and with a migrated PostgreSQL database."""
    if request.param == "sqlite":
        return None
    return request.getfixturevalue("postgres").new_database(migrated=True)
