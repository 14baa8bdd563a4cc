"""The order of a season's table: by points, then wins, then countback (R22)."""

from collections.abc import Iterable, Mapping
from itertools import groupby, pairwise, takewhile

from series.rules.points import Finishes, Total
from sessions_app.rules.outcome import places_by


def rank(totals: Mapping[str, Total]) -> dict[str, int]:
    """Places by points, wins, second places and so on. Players level on all share a place."""
    return places_by({key: _merit(totals[key]) for key in sorted(totals)})


def _merit(total: Total) -> tuple[int, int, Finishes]:
    return total.points, total.wins, tuple([-place for place in total.finishes])


def deciding_place(ahead: Finishes, behind: Finishes) -> int:
    """The best place that the player who is ahead has taken more often."""
    return ahead[_shared(ahead, behind)]


def deciding_finishes(ranked: Iterable[Total]) -> dict[Total, Finishes]:
    """For totals that only countback parts from another: as many finishes as it takes to see it."""
    shown = {}
    for _, group in groupby(ranked, key=lambda total: (total.points, total.wins)):
        level = list(group)
        depths: dict[Finishes, int] = {}
        for ahead, behind in pairwise(dict.fromkeys(total.finishes for total in level)):
            depths[behind] = _shared(ahead, behind) + 1
            depths[ahead] = max(depths.get(ahead, 0), depths[behind])
        for total in level if depths else ():
            worst = max(total.finishes[: depths[total.finishes]], default=0)
            shown[total] = tuple(place for place in total.finishes if place <= worst)
    return shown


def _shared(one: Finishes, other: Finishes) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
