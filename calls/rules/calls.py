"""The cells that can be called, the one that is drawn next, and a check on those called so far."""

import hashlib
import hmac
from collections.abc import Sequence

from fleets.coordinates import Coordinate
from fleets.placement import ALGORITHM
from fleets.ships import BOARD_SIZE
from fleets.stream import byte_stream

CELLS = tuple(Coordinate.from_index(index) for index in range(BOARD_SIZE**2))
CELL_NAMED = {str(cell): cell for cell in CELLS}
# There are no digits, so that nobody takes it for a Fleet Seed, and no vowels, so that it never
# spells a word.
_LETTERS = "BCDFGHJKMNPQRSTV"


def draw_at_random(game_key: bytes, called: Sequence[Coordinate]) -> Coordinate:
    """An uncalled cell, each equally likely.

    It depends only on the secret game key and the calls that stand, so a host cannot get another
    cell by asking again, or by undoing the call.
    """
    taken = set(called)
    free = [cell for cell in CELLS if cell not in taken]
    key = hmac.digest(game_key, f"{ALGORITHM}:draw:{' '.join(map(str, called))}".encode(), "sha256")
    return free[next(byte for byte in byte_stream(key) if byte < len(free))]


def history_check(fingerprint: str, called: Sequence[Coordinate]) -> str:
    """Four letters that are the same on every screen that has the same official history."""
    digest = hashlib.sha256(f"{fingerprint}:{' '.join(map(str, called))}".encode()).hexdigest()
    return "".join(_LETTERS[int(digit, 16)] for digit in digest[:4])
