"""Stopping, resuming and ending a session, and starting its successor (R14)."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from sessions_app.domain.autopilot import Halt, hand_back, plan
from sessions_app.domain.change import (
    changing,
    emit,
    require_locked,
    require_move,
    require_unclosed,
    require_unrevealed,
)
from sessions_app.domain.events import Event
from sessions_app.domain.nights import main_game_of, night_of
from sessions_app.domain.successors import players_to_carry, require_no_successor, start_successor
from sessions_app.models import Session


@dataclass(frozen=True)
class Paused(Event):
    action = "paused"

    reason: str

    def sentence(self) -> str:
        return " ".join([_("Play was stopped."), self.reason]).strip()


@dataclass(frozen=True)
class Resumed(Event):
    action = "resumed"

    reason: str

    def sentence(self) -> str:
        return " ".join([_("Play was resumed."), self.reason]).strip()


@dataclass(frozen=True)
class Closed(Event):
    action = "closed"

    ending: str  # "finished", "cancelled" or "restarted"
    reason: str

    def sentence(self) -> str:
        words = {
            "finished": _("The session was closed."),
            "cancelled": _("The session was cancelled."),
            "restarted": _("The session was restarted."),
        }[self.ending]
        return f"{words} {self.reason}".strip()


def pause(session: Session, by: User | None, reason: str) -> None:
    with changing(session) as session:
        pause_in_change(session, by, reason)


def pause_in_change(session: Session, by: User | None, reason: str) -> None:
    """`pause` for a caller that has already locked the session."""
    require_locked(session)
    if session.is_paused:
        raise Refused(_("Play is already stopped."))
    session.paused_at, session.pause_reason = timezone.now(), reason
    emit(session, Paused(reason), by)
    hand_back(session, by, Halt.STOP)


def resume(session: Session, by: User | None, reason: str = "") -> None:
    with changing(session) as session:
        if not session.is_paused:
            raise Refused(_("Play is not stopped."))
        session.game.on_resume(session, by)
        session.paused_at, session.pause_reason = None, ""
        emit(session, Resumed(reason), by)


def close(session: Session, by: User, reason: str = "", move: str = "") -> None:
    with changing(session) as session:
        require_move(session, move)
        finish_in_change(session, by, reason)


def finish_in_change(session: Session, by: User | None, reason: str = "") -> None:
    """`close` for a caller that has already locked the session."""
    require_unrevealed(session)
    if not session.outcome():
        raise Refused(_("The game has no outcome yet. To end it without one, cancel it."))
    _end(session, by, Session.Ending.FINISHED, reason)


def cancel(session: Session, by: User, reason: str, move: str = "") -> None:
    with changing(session, even_closed=True) as session:
        require_unclosed(session)
        require_move(session, move)
        _end(session, by, Session.Ending.CANCELLED, reason)


def restart(
    session: Session, by: User, reason: str, move: str = "", *, reopen: bool = False
) -> Session:
    """Start over with new fleets for everybody who is not disqualified.

    The new key frees the seeds that were retired, which is a reason to restart before the lock.
    """
    with changing(session, even_closed=True) as session:
        require_no_successor(session)
        require_unclosed(session)
        require_move(session, move)
        if reopen and session.is_playoff:
            raise Refused(_("This is a playoff, so nobody new can join it."))
        _end(session, by, Session.Ending.RESTARTED, reason)
        players = players_to_carry(session, [session])
        return start_successor(
            session,
            by,
            Session.Origin.RESTART,
            players,
            registration_open=reopen,
            **_times_still_to_come(session),
        )


def rematch(session: Session, by: User, move: str = "", *, carry_roster: bool = False) -> Session:
    """Start a new game that the players' pages offer to join, or that has them on its roster.

    After a playoff, the roster and the way of playing are those of the game that led to it.
    """
    with changing(session, even_closed=True) as session:
        require_no_successor(session)
        require_move(session, move)
        if not session.is_closed:
            finish_in_change(session, by)
        main_game = main_game_of(session)
        if carry_roster:
            players = players_to_carry(main_game, night_of(session))
        else:
            players = list(main_game.entries.filter(computer=True))
        return start_successor(
            session, by, Session.Origin.REMATCH, players, options=main_game.options
        )


def _times_still_to_come(session: Session) -> dict[str, datetime | None]:
    """A game that has not begun keeps its start, and its deadline unless that has passed."""
    if session.is_locked:
        return {}
    deadline = None if session.deadline_has_passed else session.registration_deadline
    return {"starts_at": session.starts_at, "registration_deadline": deadline}


def _end(session: Session, by: User | None, ending: Session.Ending, reason: str) -> None:
    plan(session, None)
    if session.is_locked:
        session.game.on_close(session, by)
    session.closed_at, session.ending, session.ending_reason = timezone.now(), ending, reason
    session.registration_open = False
    # A playoff that is called off gives its players back the places that they had before it.
    emit(
        session, Closed(ending, reason), by, everyone=session.is_playoff and session.was_called_off
    )
