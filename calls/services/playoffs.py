"""A playoff among the fleets that went down together."""

from django.utils.translation import gettext as _

from accounts.models import User
from calls.queries.playoffs import contenders
from calls.queries.position import Position
from calls.queries.roster import locked_roster
from common.errors import Refused
from sessions_app.models import Session
from sessions_app.services import lifecycle, roster, successors
from sessions_app.services.change import changing, require_move


def start_playoff(session: Session, by: User, move: str = "") -> Session:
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
        options = {**session.options, "lives": position.format.playoff_lives}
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
