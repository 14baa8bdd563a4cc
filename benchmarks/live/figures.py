"""What one game yields. Times are in seconds and sizes in bytes."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from benchmarks.live.organizer import Timed
from benchmarks.live.phones import Fetch


@dataclass(frozen=True)
class Move:
    """One of the organizer's POSTs, and what followed it."""

    kind: str
    post: Timed
    delays: list[float]  # From the start of the POST to each phone.
    fetches: list[Fetch]
    decided: bool


@dataclass
class Figures:
    phones: int
    moves: list[Move] = field(default_factory=list)
    pages: defaultdict[str, list[Timed]] = field(default_factory=lambda: defaultdict(list))
    advice_seconds: list[float] = field(default_factory=list)
    largest_update: int = 0
    usual_body: int = 0
    idle_share: float = 0  # Of one core.
    memory: int = 0
    return_seconds: float = 0
    errors: Counter[str] = field(default_factory=Counter)
    floor_delays: list[float] = field(default_factory=list)

    def moves_of(self, *kinds: str) -> list[Move]:
        return [move for move in self.moves if move.kind in kinds]
