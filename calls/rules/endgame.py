"""How many more calls a short game is likely to take, from the fleets' lives, which are public."""

from collections import Counter
from collections.abc import Iterable
from math import comb, prod

from calls.rules.calls import CELLS
from calls.rules.formats import OFFICIAL

_NEGLIGIBLE = 0.005


def calls_to_come(lives: int, calls_made: int, lives_left: Iterable[int]) -> float:
    """The mean, for active fleets with these lives left.

    It takes the fleets to be independent and leaves out sparing, so it runs a little short.
    """
    fleets, uncalled, total = Counter(lives_left), len(CELLS) - calls_made, 0.0
    for calls in range(uncalled):
        lasting = {
            left: _chance_to_last(left, OFFICIAL - lives + left, uncalled, calls) for left in fleets
        }
        goes_on = 1 - _chance_that_it_is_over(fleets, lasting)
        if goes_on < _NEGLIGIBLE:
            break
        total += goes_on
    return total


def _chance_to_last(lives_left: int, cells_left: int, uncalled: int, calls: int) -> float:
    """That so many more calls hit this fleet fewer times than it has lives."""
    cells_left = min(cells_left, uncalled)  # A fleet that was spared has fewer than it seems.
    ways = sum(
        comb(cells_left, hits) * comb(uncalled - cells_left, calls - hits)
        for hits in range(min(lives_left, calls + 1))
    )
    return ways / comb(uncalled, calls)


def _chance_that_it_is_over(fleets: Counter[int], lasting: dict[int, float]) -> float:
    """That no fleet lasts or, unless it is a solo game, that just one does."""

    def all_go(counts: Counter[int]) -> float:
        return prod((1 - lasting[left]) ** count for left, count in counts.items())

    if fleets.total() == 1:
        return all_go(fleets)
    return all_go(fleets) + sum(
        count * lasting[left] * all_go(fleets - Counter([left])) for left, count in fleets.items()
    )
