"""Room for Python's call stack, without which tests that call deeply take far longer.

CPython keeps frames in chunks of 16 KB. It asks the system for a chunk when a call does not fit,
and gives it back when that call returns, so a loop at the end of a chunk does both at every turn.
A huge frame gets a chunk of twice its size, and all that it calls fits in the other half.
"""

import pytest
from _pytest import runner


def with_room(function, *arguments):
    return function(*arguments)


with_room.__code__ = with_room.__code__.replace(co_stacksize=2**17)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item, nextitem):
    return with_room(runner.pytest_runtest_protocol, item, nextitem)
