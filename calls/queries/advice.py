"""Asking the logical caller. It is given results, and nothing else (R7)."""

from collections.abc import Hashable

from calls.caller import Recommendation, recommend_from_arrays
from calls.queries.position import Position
from common.cache import BoundedCache

HEAT_LEVELS = 5

_recommendations: BoundedCache[Hashable, Recommendation] = BoundedCache(size=64)


def recommendation_for(position: Position) -> Recommendation:
    """Slow for a large roster, so only a request of its own asks, and never in a transaction."""
    fingerprint, called = position.session.fingerprint, position.history.called

    def work_out() -> Recommendation:
        hits, sunk = position.results.reports(position.out_of_play)
        return recommend_from_arrays(called, hits, sunk, tiebreak=bytes.fromhex(fingerprint))

    return _recommendations.get((fingerprint, *called, frozenset(position.out_of_play)), work_out)


def heat_levels(position: Position, recommendation: Recommendation) -> str:
    """One digit a cell. Empty for a single fleet, whose picture it would be (R15)."""
    if len(position.active) < 2:
        return ""
    hottest = max(recommendation.heat)
    return "".join(str(round(heat / hottest * HEAT_LEVELS)) for heat in recommendation.heat)
