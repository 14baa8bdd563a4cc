"""While a call is on its way to the phones, other work in this process waits before it starts.

Python runs one thread at a time, so whatever ran beside the call would be added to its delay.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# So that pages are still served while calls follow each other without a gap.
LONGEST_WAIT_SECONDS = 0.1

_released = threading.Condition()
_holders = 0


@contextmanager
def right_of_way() -> Iterator[None]:
    """Any number of threads may have it at once, and none waits for it."""
    global _holders
    with _released:
        _holders += 1
    try:
        yield
    finally:
        with _released:
            _holders -= 1
            _released.notify_all()


def give_way() -> None:
    """Call it with no lock held, since the call may need that lock."""
    with _released:
        _released.wait_for(lambda: not _holders, LONGEST_WAIT_SECONDS)
