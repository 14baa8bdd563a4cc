"""A playoff among the fleets that went down together."""

from accounts.models import User
from calls.queries.position import Position
from calls.queries.roster import locked_roster
from calls.rules.formats import Format
from common.errors import Refused
from sessions_app.models import Outcome, Session
from sessions_app.services import lifecycle, roster
from sessions_app.services.change import changing, require_move


def contenders(play: Position, outcome: Outcome | None) -> list[int]:
    """The entries that a playoff would be among; none if there can be no playoff."""
    session = play.session
    if not (outcome and outcome.kind == Outcome.Kind.NO_WINNER and session.options["playoff"]):
        return []
    if session.was_called_off:
        return []
    sunk = play.results.eliminated_by(len(play.history), leaving_out=play.out_of_play)
    return sunk if len(sunk) >= 2 else []


def start_playoff(session: Session, by: User, move: str = "") -> Session:
    """Close the session, whose outcome stays no winner, and lock a successor with new fleets."""
    locked_roster(session)
    with changing(session, even_closed=True) as session:
        require_move(session, move)
        if not session.options["playoff"]:
            raise Refused("This session's announcement says that there is no playoff.")
        chosen = set(contenders(Position(session), session.outcome()))
        if not chosen:
            raise Refused("A playoff needs a game whose final call sank all of two or more fleets.")
        if not session.is_closed:
            lifecycle.finish_in_change(session, by)
        players = (entry for entry in session.entries.all() if entry.pk in chosen)
        options = {**session.options, "lives": Format.of(session.options).playoff_lives}
        playoff = lifecycle.start_successor(
            session, by, Session.Origin.PLAYOFF, players, options=options
        )
        roster.lock(playoff, by)
    playoff.refresh_from_db()
    return playoff
