"""The call that is drawn at random (R6, R18)."""

import hmac
from collections.abc import Sequence

from calls.rules.board import CELLS
from fleets.coordinates import Coordinate
from fleets.placement import ALGORITHM
from fleets.stream import byte_stream


def draw_at_random(game_key: bytes, called: Sequence[Coordinate]) -> Coordinate:
    """An uncalled cell, each equally likely.

    It depends only on the secret game key and the calls that stand, so a host cannot get another
    cell by asking again, or by undoing the call.
    """
    taken = set(called)
    free = [cell for cell in CELLS if cell not in taken]
    key = hmac.digest(game_key, f"{ALGORITHM}:draw:{' '.join(map(str, called))}".encode(), "sha256")
    return free[next(byte for byte in byte_stream(key) if byte < len(free))]
