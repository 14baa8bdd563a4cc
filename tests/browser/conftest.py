import pytest

from tests.support.browser import launch_chromium

# No test in this folder uses the ORM, so one Chromium serves them all.
browser = pytest.fixture(launch_chromium, scope="package", name="browser")
