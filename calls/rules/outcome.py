"""The radio game's rules that need no database, clock or chance of their own."""

import hashlib
import hmac
from collections.abc import Sequence

from fleets.coordinates import Coordinate
from fleets.placement import ALGORITHM
from fleets.ships import BOARD_SIZE
from fleets.stream import byte_stream
from sessions_app.rules.verdict import Verdict

CELLS = tuple(Coordinate.from_index(index) for index in range(BOARD_SIZE**2))

# No digits, so that a history check is never taken for a Fleet Seed; no vowels, so no words.
_CHECK_LETTERS = "BCDFGHJKMNPQRSTV"


def judge(roster_size: int, active: Sequence[int]) -> Verdict | None:
    """The outcome when these entries are the ones still active (R11, R13)."""
    if roster_size == 1:
        return None if active else Verdict("solo_complete")
    if not active:
        return Verdict("no_winner")
    return Verdict("winner", active[0]) if len(active) == 1 else None


def history_check(fingerprint: str, called: Sequence[Coordinate]) -> str:
    """Four letters that are the same on every screen that has the same official history."""
    digest = hashlib.sha256(f"{fingerprint}:{_in_words(called)}".encode()).hexdigest()
    return "".join(_CHECK_LETTERS[int(digit, 16)] for digit in digest[:4])


def draw_at_random(game_key: bytes, called: Sequence[Coordinate]) -> Coordinate:
    """An uncalled cell, each equally likely. Asking again gives the same one."""
    free = [cell for cell in CELLS if cell not in called]
    key = hmac.digest(game_key, f"{ALGORITHM}:draw:{_in_words(called)}".encode(), "sha256")
    return free[next(byte for byte in byte_stream(key) if byte < len(free))]


def _in_words(called: Sequence[Coordinate]) -> str:
    return " ".join(str(coordinate) for coordinate in called)
