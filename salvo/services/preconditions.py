"""The checks with which most changes to a game begin. Call them inside `changing`."""

from django.utils.translation import gettext as _

from common.errors import Refused
from salvo.models import Round
from salvo.queries.position import Position
from sessions_app.models import Session
from sessions_app.services.change import require_locked


class Stale(Refused):
    """The form was filled in before the latest move: a second click, or another host's screen."""


def state_at(session: Session, move: str = "") -> Position:
    """The game, which must still be at the move that the form's page showed, if it names one."""
    require_locked(session)
    state = Position.of(session)
    if move and move != state.move:
        raise Stale(what_has_changed(state))
    return state


def state_in_play(session: Session, move: str = "") -> tuple[Position, Round]:
    """The game, which must not be over, and its current round."""
    state = state_at(session, move)
    if state.round is None:
        raise Refused(_("The game is over."))
    return state, state.round


def what_has_changed(state: Position) -> str:
    """For somebody whose page showed an earlier move."""
    if not state.history:
        return _("Play has begun since that page was loaded, so nothing more was changed.")
    if state.history[-1].stands:
        return _(
            "Round %(round)s has been published since that page was loaded, so nothing more was "
            "changed."
        ) % {"round": state.history[-1].round.number}
    return _(
        "Round %(round)s has been undone since that page was loaded, so nothing more was changed."
    ) % {"round": state.round_number}
