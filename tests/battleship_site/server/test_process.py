"""The limit belongs to the whole process, so the test that changes it gets one of its own."""

import subprocess
import sys

from battleship_site.server.process import poll_capacity
from tests.support.server import ROOT


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_open_files_limit_is_raised_as_far_as_allowed():
    code = """
import resource
from battleship_site.server.process import raise_open_files_limit
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1000))
print(raise_open_files_limit(), resource.getrlimit(resource.RLIMIT_NOFILE)[0])
"""
    assert run_python(code) == ["1000", "1000"]


def test_held_polls_leave_files_for_everything_else():
    assert poll_capacity(1024) == 768
    assert poll_capacity(10_240) > 9000
