"""A call that is shown to the host before it is made. Proposing one changes nothing."""

from collections.abc import Hashable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.models import User
from calls.caller import Recommendation, recommend_from_arrays
from calls.domain import calling
from calls.domain.position import Position, shared_position
from calls.models import Call
from common.cache import BoundedCache
from common.errors import Refused
from fleets.coordinates import Coordinate
from sessions_app.models import Session

HEAT_LEVELS = 5

_recommendations: BoundedCache[Hashable, Recommendation] = BoundedCache(size=64)


@dataclass(frozen=True)
class Proposal:
    number: int
    coordinate: Coordinate
    source: Call.Source
    # Sent back with the coordinate, these two make the call.
    move: int
    voucher: str


def propose_typed(position: Position, text: str) -> Proposal:
    calling.require_choosing(position)
    return _proposal(position, calling.check_call(position, text), Call.Source.CHOSEN)


def propose_draw(position: Position) -> Proposal:
    return _proposal(position, calling.check_draw(position), Call.Source.RANDOM)


def propose_recommendation(position: Position) -> Proposal:
    """It can take a second, so never ask for it inside a transaction."""
    if position.format.is_short:
        raise Refused(_("The logical caller is off in a short game: every call is drawn."))
    calling.require_calling(position)
    return _proposal(position, recommendation_for(position).coordinate, Call.Source.RECOMMENDED)


def follow_recommendation(session: Session, by: User, move: str = "") -> Position:
    """Call whatever the logical caller recommends now."""
    position = shared_position(session)
    calling.require_latest(position.history, move)
    proposal = propose_recommendation(position)
    cell, move = str(proposal.coordinate), str(proposal.move)
    return calling.make_call(session, by, cell, move, proposal.voucher)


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


def _proposal(position: Position, coordinate: Coordinate, source: Call.Source) -> Proposal:
    move = position.history.move
    voucher = calling.issue_voucher(position.session, move, coordinate, source)
    return Proposal(len(position.history) + 1, coordinate, source, move, voucher)
