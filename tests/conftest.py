import gc
import os
import re

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support import migrated  # noqa: E402
from tests.support.browser import NO_BROWSER  # noqa: E402

pytest_plugins = [
    "tests.support.server",
    "tests.support.postgres",
    "tests.support.browser",
    "tests.support.games",
    "tests.support.due",
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")
    parser.addoption("--slow", action="store_true", help="add the tests that are marked slow")
    parser.addoption("--installs", action="store_true", help="add the tests that run pip install")


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "both_databases: scripts/test --slow repeats it on PostgreSQL"
    )
    config.addinivalue_line("markers", "postgresql_only: SQLite would show nothing more")
    config.addinivalue_line("markers", "slow: cannot be made quick, so runs only with --slow")
    config.addinivalue_line("markers", "installs: downloads packages, so runs only with --installs")


def pytest_ignore_collect(collection_path):
    """The run on PostgreSQL need not import the files that have no test for it."""
    is_sifted = ON_POSTGRESQL and collection_path.match("test_*.py")
    if is_sifted and not re.search(b"both_databases|postgresql_only", collection_path.read_bytes()):
        return True
    return None


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    def wanted(item):
        is_for_postgresql = bool(item.get_closest_marker("postgresql_only"))
        if is_for_postgresql != ON_POSTGRESQL and not item.get_closest_marker("both_databases"):
            return False
        marks = [mark for mark in ("slow", "installs") if item.get_closest_marker(mark)]
        return all(config.getoption(mark) for mark in marks)

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = sorted(filter(wanted, items), key=_turn_of)


def _turn_of(item):
    """An idle worker takes tests from the end of another's queue, so the long ones go first."""
    return not item.path.is_relative_to(item.config.rootpath / "tests" / "browser")


def pytest_collection_finish():
    """What has been collected stays to the end, so the garbage collector need not visit it."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_unconfigure(config):
    """If the browser tests were skipped, the very last line says so."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped", []) if reporter else []
    count = sum(NO_BROWSER in str(report.longrepr) for report in skipped)
    if count and not hasattr(config, "workerinput"):
        reporter.write_line(f"Browser tests were SKIPPED ({count}): {NO_BROWSER}.", yellow=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _forbid_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _forbid_skip((yield), collector.config)


def _forbid_skip(report, config):
    if report.skipped and config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Skipping is forbidden. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings_parallel_suffix):
    from django.db import connection

    if ON_POSTGRESQL:
        connection.settings_dict["PORT"] = request.getfixturevalue("postgres").port
    else:
        migrated.copy_to(connection.settings_dict["TEST"]["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Use the copy that has just been put in place. The run's folder is removed at its end."""
    return not ON_POSTGRESQL
