"""What a test's real server runs with: the site's settings, cheap passwords and a movable clock."""

import os
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from battleship_site.settings import *  # noqa: F403

PASSWORD_HASHERS = ["tests.support.passwords.QuickHasher"]

_real_now, _offset = timezone.now, Path(os.environ["TEST_CLOCK_FILE"])


def _moved_now():
    """Read from a file each time, so that every worker and command sees a move at once."""
    seconds = float(_offset.read_bytes()) if _offset.exists() else 0
    return _real_now() + timedelta(seconds=seconds)


timezone.now = _moved_now
