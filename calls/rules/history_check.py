"""A short code by which two people can tell, on the air, that they have the same calls."""

import hashlib
from collections.abc import Sequence

from fleets.coordinates import Coordinate

# There are no digits, so that nobody takes it for a Fleet Seed, and no vowels, so that it never
# spells a word.
_LETTERS = "BCDFGHJKMNPQRSTV"


def history_check(fingerprint: str, called: Sequence[Coordinate]) -> str:
    """Four letters that are the same on every screen that has the same official history."""
    digest = hashlib.sha256(f"{fingerprint}:{' '.join(map(str, called))}".encode()).hexdigest()
    return "".join(_LETTERS[int(digit, 16)] for digit in digest[:4])
