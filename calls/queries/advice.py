"""Asking the logical caller. It is given results, and nothing else (R7)."""

from collections.abc import Hashable

from calls.caller import Recommendation, recommend_from_arrays
from calls.queries.position import Position
from common.cache import BoundedCache

HEAT_LEVELS = 5

_recommendations: BoundedCache[Hashable, Recommendation] = BoundedCache(size=64)


def recommendation_for(play: Position) -> Recommendation:
    """Slow for a large roster, so only a request of its own asks, and never in a transaction."""
    fingerprint, called = play.session.fingerprint, play.history.called

    def work_out() -> Recommendation:
        hits, sunk = play.results.reports(play.out_of_play)
        return recommend_from_arrays(called, hits, sunk, tiebreak=bytes.fromhex(fingerprint))

    return _recommendations.get((fingerprint, *called, frozenset(play.out_of_play)), work_out)


def heat_levels(play: Position, recommendation: Recommendation) -> str:
    """One digit a cell. Empty for a single fleet, whose picture it would be (R15)."""
    if len(play.active) < 2:
        return ""
    hottest = max(recommendation.heat)
    return "".join(str(round(heat / hottest * HEAT_LEVELS)) for heat in recommendation.heat)
