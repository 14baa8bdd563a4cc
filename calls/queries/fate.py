"""How a player has fared, as their board tells it (R19).

While a game is played, static/js/radio/fate.js works out the same on the phone, so that a call
needs no request. What another game of the night decides, only the server can tell.
"""

from dataclasses import dataclass

from calls.queries.position import Position
from sessions_app.models import Entry, Session
from sessions_app.queries.nights import night_of, result_shown_for


@dataclass(frozen=True, kw_only=True)
class Fate:
    entrants: int  # In a playoff too, all who played in the night.
    has_won: bool = False
    is_out: bool = False
    place: int | None = None  # A playoff gives none until it has an outcome.
    shares_first_place: bool = False
    awaits_playoff: bool = False
    is_decided_elsewhere: bool = False


def fate_of(position: Position, entry: Entry) -> Fate:
    session = position.session
    if session.is_locked and _is_decided_elsewhere(session):
        return _in_the_night(session, entry)
    entrants = _entrants(session)
    out_at = position.results.sunk_at(entry.pk) if session.is_locked else None
    if out_at is None or entry.pk in position.out_of_play:
        return Fate(entrants=entrants, has_won=session.is_locked and position.winner == entry.pk)
    # A playoff's players outlasted all the others, so their places are those of the night.
    place = position.left_after_each_call[out_at - 1] + 1
    out_together = position.results.eliminated_by(out_at, position.out_of_play)
    return Fate(
        entrants=entrants,
        is_out=True,
        place=None if session.is_playoff and not session.outcome() else place,
        shares_first_place=place == 1 and len(out_together) > 1,
        awaits_playoff=position.may_hold_playoff,
    )


def _entrants(session: Session) -> int:
    if not session.is_playoff:
        return session.crowd
    stood = (game for game in night_of(session) if game.ending != Session.Ending.RESTARTED)
    return next(stood, session).crowd


def _is_decided_elsewhere(session: Session) -> bool:
    if session.is_playoff and session.was_called_off:
        return True
    successor = session.next_session()
    return successor is not None and successor.origin == Session.Origin.PLAYOFF


def _in_the_night(session: Session, entry: Entry) -> Fate:
    night = result_shown_for(session)
    placed = night.by_seat.get(entry.seat_id)
    place, has_won = placed.place if placed else None, bool(placed) and placed == night.champion
    return Fate(
        entrants=len(night.players),
        has_won=has_won,
        is_out=place is not None and not has_won,
        place=None if has_won else place,
        shares_first_place=place == 1 and night.is_first_place_shared,
        awaits_playoff=night.is_in_playoff,
        is_decided_elsewhere=True,
    )
