"""The checks with which most changes to a game begin. Call them inside `changing`."""

from django.utils.translation import gettext as _

from common.errors import Refused
from salvo.domain.position import Position
from salvo.models import Round
from sessions_app.domain.change import require_locked
from sessions_app.models import Session


class Stale(Refused):
    """The form was filled in before the latest move: a second click, or another host's screen."""


def position_at(session: Session, move: str = "") -> Position:
    """The game, which must still be at the move that the form's page showed, if it names one."""
    require_locked(session)
    position = Position.of(session)
    if move and move != position.move:
        raise Stale(what_has_changed(position))
    return position


def position_in_play(session: Session, move: str = "") -> tuple[Position, Round]:
    """The game, which must not be over, and its current round."""
    position = position_at(session, move)
    if position.round is None:
        raise Refused(_("The game is over."))
    return position, position.round


def what_has_changed(position: Position) -> str:
    """For somebody whose page showed an earlier move."""
    if not position.history:
        return _("Play has begun since that page was loaded, so nothing more was changed.")
    if position.history[-1].stands:
        return _(
            "Round %(round)s has been published since that page was loaded, so nothing more was "
            "changed."
        ) % {"round": position.history[-1].round.number}
    return _(
        "Round %(round)s has been undone since that page was loaded, so nothing more was changed."
    ) % {"round": position.round_number}
