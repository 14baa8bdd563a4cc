"""Runs Python's cycle collector when memory grows, instead of whenever objects are made.

One call to 9,000 phones replaces half a million short-lived objects. Left to itself, the collector
walks them again and again, frees nothing, and doubles the time that the call takes.
"""

import gc
import sys
import time

_GROWTH = 1.3
# A few large objects in a cycle hardly show in the count of blocks, so collect by the clock as
# well, but rest this many times as long as the last collection took.
_REST = 500


class Collector:
    def __init__(self) -> None:
        gc.disable()
        self._collect()
        gc.freeze()

    def collect_if_due(self) -> None:
        if sys.getallocatedblocks() > self._due_at_blocks or time.monotonic() > self._due_at_time:
            self._collect()

    def _collect(self) -> None:
        started = time.thread_time()
        gc.collect()
        self._due_at_time = time.monotonic() + (time.thread_time() - started) * _REST
        self._due_at_blocks = sys.getallocatedblocks() * _GROWTH
