"""Every waiting phone is an open file, and the usual limit is 1,024."""

import resource
from contextlib import suppress

# The second is the most that macOS grants.
_WANTED = (65_536, 10_240)


def raise_open_files_limit() -> int:
    """Raise this process's limit as far as it is allowed and is useful, and return it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _WANTED:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= limit:
            return max(soft, limit)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return limit
    return soft


def poll_capacity(open_files: int) -> int:
    """How many polls may be held while leaving files for pages and the database."""
    return open_files - min(open_files // 4, 1000)
