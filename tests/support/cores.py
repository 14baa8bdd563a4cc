"""Keeping a worker, its browser and its servers on the same cores.

They wake each other all the time, and waking a process on another core is dear in a virtual
machine: it took a quarter of the browser tests' time. A test that needs processes to run at the
very same moment is marked `every_core`.
"""

import os
from contextlib import contextmanager


def in_use():
    """The cores that this thread may run on, or None on a system that does not say."""
    return os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None


EVERY = in_use()


@contextmanager
def using(cores):
    """Run this thread on those cores. What it starts meanwhile stays on them."""
    if (before := in_use()) is None:
        yield
        return
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def workers_share():
    """This test worker's cores. With more workers than cores, the last ones get them all."""
    number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    return sorted(EVERY or ())[number::workers] or EVERY
