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


def propose_typed(play: Position, text: str) -> Proposal:
    calling.require_choosing(play)
    return _proposal(play, calling.check_call(play, text), Call.Source.CHOSEN)


def propose_draw(play: Position) -> Proposal:
    return _proposal(play, calling.check_draw(play), Call.Source.RANDOM)


def propose_recommendation(play: Position) -> Proposal:
    """It can take a second, so never ask for it inside a transaction."""
    if play.format.is_short:
        raise Refused(_("The logical caller is off in a short game: every call is drawn."))
    calling.require_calling(play.session)
    if not play.active:  # The call that ended the game landed just now.
        raise Refused(_("The game is over."))
    return _proposal(play, advice.recommendation_for(play).coordinate, Call.Source.RECOMMENDED)


def follow_recommendation(session: Session, by: User, move: str = "") -> Call:
    """Call whatever the logical caller recommends now."""
    play = Position(session)
    calling.require_latest(play.history, move)
    proposal = propose_recommendation(play)
    cell, move = str(proposal.coordinate), str(proposal.move)
    return calling.make_call(session, by, cell, move, proposal.voucher)


def _proposal(play: Position, coordinate: Coordinate, source: Call.Source) -> Proposal:
    move = play.history.move
    voucher = vouchers.issue(play.session, move, coordinate, source)
    return Proposal(len(play.history) + 1, coordinate, source, move, voucher)
