"""A call that is shown to the host before it is made. Proposing one changes nothing."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.models import User
from calls.models import Call
from calls.queries import advice
from calls.queries.position import Position
from calls.services import calling, vouchers
from common.errors import Refused
from fleets.coordinates import Coordinate
from sessions_app.models import Session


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
    calling.require_calling(position.session)
    if not position.active:  # The call that ended the game landed just now.
        raise Refused(_("The game is over."))
    return _proposal(
        position, advice.recommendation_for(position).coordinate, Call.Source.RECOMMENDED
    )


def follow_recommendation(session: Session, by: User, move: str = "") -> Call:
    """Call whatever the logical caller recommends now."""
    position = Position(session)
    calling.require_latest(position.history, move)
    proposal = propose_recommendation(position)
    cell, move = str(proposal.coordinate), str(proposal.move)
    return calling.make_call(session, by, cell, move, proposal.voucher)


def _proposal(position: Position, coordinate: Coordinate, source: Call.Source) -> Proposal:
    move = position.history.move
    voucher = vouchers.issue(position.session, move, coordinate, source)
    return Proposal(len(position.history) + 1, coordinate, source, move, voucher)
