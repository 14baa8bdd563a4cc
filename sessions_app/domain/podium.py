"""The first three places of a night, as the results and the big screens show them."""

from dataclasses import dataclass
from itertools import groupby

from sessions_app.domain.nights import NightResult

_STEPS = 3


@dataclass(frozen=True)
class Step:
    place: int
    names: list[str]


def podium_of(night: NightResult) -> list[Step]:
    """A tie shares a step, and can leave the next one empty."""
    placed = [(p.place, p.name) for p in night.players if p.place and p.place <= _STEPS]
    return [
        Step(place, [name for _, name in tied])
        for place, tied in groupby(placed, key=lambda pair: pair[0])
    ]
