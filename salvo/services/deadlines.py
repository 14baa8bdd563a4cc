"""Moving a deadline, and acting on it in a game that resolves by itself (S10)."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from common.errors import Refused
from common.times import format_time
from salvo import options
from salvo.models import Round
from salvo.options import Resolves
from salvo.queries.position import Position
from salvo.rules.deadlines import GRACE, SILENT_ROUNDS_TO_PAUSE, ClockStep, clock_step
from salvo.services.rounds import move_deadline, publish_in_change, state_in_play
from sessions_app.models import Session
from sessions_app.services.change import changing
from sessions_app.services.lifecycle import pause_in_change
from sessions_app.services.sessions import add_notice


def extend(session: Session, by: User, deadline: datetime, move: str = "") -> None:
    """Put the deadline later. Until the round is published, one that has passed can move too."""
    with changing(session) as session:
        state, current = state_in_play(session, move)
        if state.is_frozen:
            raise Refused(f"{current} was undone, so its orders are frozen and it has no deadline.")
        if session.is_paused:
            raise Refused("The game is paused, so no deadline is running. Resume it first.")
        if deadline <= current.deadline:
            standing = format_time(current.deadline, session.zone)
            raise Refused(f"The deadline is already {standing}. Give a later one.")
        if deadline <= timezone.now():
            raise Refused("That time has passed. Give one that is still to come.")
        move_deadline(session, current, deadline, by)


def resume_clock(session: Session, by: User | None) -> None:
    """Make up for a pause, in the service that is ending it."""
    assert session.paused_at is not None
    current = session.rounds.filter(is_open=True).first()
    if current is None:
        return
    deadline = options.cadence(session).resumed(current.deadline, session.paused_at, timezone.now())
    if deadline != current.deadline:
        move_deadline(session, current, deadline, by)
    if options.resolves(session) is Resolves.ALL_IN:
        # The last orders may have come in during the pause.
        transaction.on_commit(lambda: run_clock(session), robust=True)


def run_clock(session: Session) -> str:
    """Do what is due, and say what that was. Of several callers at once, one does it."""
    with changing(session, even_closed=True) as session:
        return run_clock_in_change(session)


def run_clock_in_change(session: Session) -> str:
    """`run_clock` for a service that already holds the session."""
    resolves = options.resolves(session)
    if resolves is Resolves.MODERATOR or session.is_paused:
        return ""
    state = Position.of(session)
    current = state.round
    if current is None or not current.is_open:
        return ""
    step = clock_step(
        timezone.now(),
        current.deadline,
        all_in=not state.waiting_for,
        early=resolves is Resolves.ALL_IN,
        grace_given=current.grace_given,
    )
    if step is ClockStep.GIVE_GRACE:
        return _give_grace(session, current)
    return _resolve(state) if step is ClockStep.RESOLVE else ""


def resolve_if_all_in(session: Session) -> None:
    """After a change that may have left nobody to wait for, in the service that made it."""
    if options.resolves(session) is Resolves.ALL_IN and not Position.of(session).waiting_for:
        run_clock_in_change(session)


def start_clock(session: Session) -> None:
    """A host has just let the game resolve by itself, or in another way than before."""
    state = Position.of(session)
    if state.deadline_has_passed and not state.is_frozen:
        raise Refused(
            f"The deadline of round {state.round_number} has passed. Publish or extend the round "
            "before you let rounds resolve by themselves."
        )
    resolve_if_all_in(session)


def _give_grace(session: Session, current: Round) -> str:
    current.grace_given = True
    move_deadline(session, current, timezone.now() + GRACE, None)
    due = format_time(current.deadline, session.zone)
    text = f"The server was down at the deadline of round {current.number}, so it now ends {due}."
    add_notice(session, None, text)
    return f"round {current.number} got one more hour after an outage"


def _resolve(state: Position) -> str:
    session, done = state.session, f"round {state.round_number} was resolved"
    publish_in_change(state, None)
    after = Position.of(session)
    if after.round and after.game.silent_rounds >= SILENT_ROUNDS_TO_PAUSE:
        pause_in_change(
            session, None, f"Nobody has sent orders for {after.game.silent_rounds} rounds."
        )
        return f"{done}, and the game paused for lack of orders"
    return done
