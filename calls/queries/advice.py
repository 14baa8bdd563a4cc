"""Asking the logical caller. It is given results, and nothing else (R7)."""

from collections.abc import Hashable

from calls.caller import Recommendation, recommend_from_arrays
from calls.queries.position import Position
from common.cache import BoundedCache

HEAT_LEVELS = 5

_recommendations: BoundedCache[Hashable, Recommendation] = BoundedCache(size=64)


def recommendation_for(position: Position) -> Recommendation:
    """The logical caller's next call. It is slow for a large roster, so ask in no transaction."""
    fingerprint, called = position.session.fingerprint, position.history.called

    def work_out() -> Recommendation:
        hits, sunk = position.results.reports(position.out_of_play)
        return recommend_from_arrays(called, hits, sunk, tiebreak=bytes.fromhex(fingerprint))

    return _recommendations.get((fingerprint, *called, frozenset(position.out_of_play)), work_out)


def heat_levels(position: Position, recommendation: Recommendation) -> str:
    """The heat map, a digit for each cell. Empty with one fleet left, as it would show it (R15)."""
    if len(position.active) < 2:
        return ""
    hottest = max(recommendation.heat)
    return "".join(str(round(heat / hottest * HEAT_LEVELS)) for heat in recommendation.heat)
