"""A playoff among the fleets that went down together."""

from django.utils.translation import gettext as _

from accounts.models import User
from calls.domain.position import Position
from calls.domain.roster import locked_roster
from common.errors import Refused
from sessions_app.domain import lifecycle, roster, successors
from sessions_app.domain.change import changing, require_move
from sessions_app.models import Outcome, Session


def start_playoff(session: Session, by: User | None, move: str = "") -> Session:
    """Close the session, whose outcome stays no winner, and lock a successor with new fleets."""
    locked_roster(session)
    with changing(session, even_closed=True) as session:
        successors.require_no_successor(session)
        require_move(session, move)
        position = Position(session)
        chosen = set(check_playoff(position))
        if not session.is_closed:
            lifecycle.finish_in_change(session, by)
        players = (entry for entry in session.entries.all() if entry.pk in chosen)
        lives = position.format.playoff_lives
        options = {**session.options, "lives": lives, "playoff_lives": lives, "fire": False}
        playoff = successors.start_successor(
            session, by, Session.Origin.PLAYOFF, players, options=options
        )
        roster.lock(playoff, by)
    playoff.refresh_from_db()
    return playoff


def check_playoff(position: Position) -> list[int]:
    """The entries that would play. Raises `Refused` if there can be no playoff."""
    if not position.format.playoff:
        raise Refused(_("This session's announcement says that there is no playoff."))
    if not (chosen := contenders(position, position.session.outcome())):
        raise Refused(_("A playoff needs a game whose final call sank all of two or more fleets."))
    return chosen


def contenders(position: Position, outcome: Outcome | None) -> list[int]:
    """The entries that the final call sank; none if there can be no playoff."""
    if not (outcome and outcome.kind == Outcome.Kind.NO_WINNER and position.format.playoff):
        return []
    if position.session.was_called_off or not position.last_call_sank_all:
        return []
    sunk = position.results.eliminated_by(len(position.history), leaving_out=position.out_of_play)
    return sunk if len(sunk) >= 2 else []


def awaits_playoff(position: Position, outcome: Outcome | None) -> bool:
    return position.may_hold_playoff and bool(contenders(position, outcome))
