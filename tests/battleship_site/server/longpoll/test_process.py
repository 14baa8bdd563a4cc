"""The limits and the collector belong to the whole process, so each test gets one of its own."""

import subprocess
import sys

from battleship_site.server.longpoll.open_files import poll_capacity
from tests.support.server import ROOT


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_open_files_limit_is_raised_as_far_as_allowed():
    code = """
import resource
from battleship_site.server.longpoll.open_files import raise_open_files_limit
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1000))
print(raise_open_files_limit(), resource.getrlimit(resource.RLIMIT_NOFILE)[0])
"""
    assert run_python(code) == ["1000", "1000"]


def test_held_polls_leave_files_for_everything_else():
    assert poll_capacity(1024) == 768
    assert poll_capacity(10_240) > 9000


def test_cycles_are_collected_once_memory_has_grown():
    code = """
import sys, weakref
from battleship_site.server.longpoll.collector import Collector
class Cycle:
    def __init__(self):
        self.itself = self
collector = Collector()
first = weakref.ref(Cycle())
for _ in range(sys.getallocatedblocks()):
    Cycle()
print(first() is None)
collector.collect_if_due()
print(first() is None)
"""
    assert run_python(code) == ["False", "True"]
