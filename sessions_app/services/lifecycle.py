"""Stopping, resuming and ending a session, and starting its successor (R14)."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from common.errors import Refused
from sessions_app.engines import engine_for
from sessions_app.events.lifecycle import (
    Closed,
    Paused,
    PredecessorNamed,
    Resumed,
    SuccessorDeleted,
    SuccessorStarted,
)
from sessions_app.models import Entry, Seat, Session, StatusChange, games
from sessions_app.queries.statuses import out_of_play
from sessions_app.services import roster
from sessions_app.services.change import (
    changing,
    emit,
    require_locked,
    require_move,
)
from sessions_app.services.sessions import carried_over, create_session
from sessions_app.signals import successor_started

_COMPUTER_NAMES = "Albatross Barnacle Cormorant Dolphin Eider Fulmar Gannet Halibut".split()  # noqa: SIM905


def pause(session: Session, by: User | None, reason: str) -> None:
    with changing(session) as session:
        pause_in_change(session, by, reason)


def pause_in_change(session: Session, by: User | None, reason: str) -> None:
    """`pause` for a service that already holds the session."""
    require_locked(session)
    if session.is_paused:
        raise Refused("Play is already stopped.")
    session.paused_at, session.pause_reason = timezone.now(), reason
    emit(session, Paused(reason), by)


def resume(session: Session, by: User | None, reason: str = "") -> None:
    with changing(session) as session:
        if not session.is_paused:
            raise Refused("Play is not stopped.")
        engine_for(session.mode).on_resume(session, by)
        session.paused_at, session.pause_reason = None, ""
        emit(session, Resumed(reason), by)


def close(session: Session, by: User, reason: str = "", move: str = "") -> None:
    with changing(session) as session:
        require_move(session, move)
        finish_in_change(session, by, reason)


def finish_in_change(session: Session, by: User, reason: str = "") -> None:
    """`close` for a service that already holds the session."""
    if not session.outcome():
        raise Refused("The game has no outcome yet. To end it without one, cancel it.")
    _end(session, by, Session.Ending.FINISHED, reason)


def cancel(session: Session, by: User, reason: str, move: str = "") -> None:
    with changing(session) as session:
        require_move(session, move)
        _end(session, by, Session.Ending.CANCELLED, reason)


def restart(
    session: Session, by: User, reason: str, move: str = "", *, reopen: bool = False
) -> Session:
    """Start over with new fleets for everybody who is not disqualified."""
    with changing(session) as session:
        require_locked(session)
        require_move(session, move)
        _end(session, by, Session.Ending.RESTARTED, reason)
        out = out_of_play(session)
        players = (
            entry
            for entry in session.entries.all()
            if out.get(entry.pk) != StatusChange.Kind.DISQUALIFIED
        )
        return start_successor(
            session, by, Session.Origin.RESTART, players, registration_open=reopen
        )


def rematch(session: Session, by: User, move: str = "") -> Session:
    """Start a new game that the players' pages offer to join."""
    with changing(session, even_closed=True) as session:
        if not session.is_closed:
            require_move(session, move)
            finish_in_change(session, by)
        computers = session.entries.filter(computer=True)
        return start_successor(session, by, Session.Origin.REMATCH, computers)


def start_successor(
    session: Session, by: User, origin: Session.Origin, players: Iterable[Entry], **fields: Any
) -> Session:
    """Follow a closed session that the caller holds. The players keep their seats and seeds."""
    if existing := session.next_session():
        raise Refused(f"This session has already been followed by game {existing.code}.")
    successor = create_session(
        by,
        mode=session.mode,
        organizer=session.organizer,
        practice=session.practice,
        predecessor=session,
        origin=origin,
        **{**carried_over(session), **fields},
    )
    with changing(successor) as successor:
        roster.enter(successor, [_carry(entry) for entry in players])
        emit(successor, PredecessorNamed(origin, session.code), by)
    emit(session, SuccessorStarted(origin, successor.code), by)
    successor_started.send(Session, predecessor=session, successor=successor, by=by)
    return successor


def create_practice(by: User, mode: str) -> Session:
    """A rehearsal against computer-run fleets, which real phones may join too."""
    names = [f"Computer {name}" for name in _COMPUTER_NAMES[: games.get(mode).practice_players]]
    with transaction.atomic():
        session = create_session(by, mode=mode, title="Practice", practice=True, listed=False)
        roster.add_players(session, by, names, computer=True)
    return session


def delete_session(session: Session) -> None:
    """Erase a closed session and its players' names. Its code is never issued again."""
    with transaction.atomic():
        session = Session.objects.select_for_update().get(pk=session.pk)
        if not session.is_closed:
            raise Refused(f"{session} is not closed, so it cannot be deleted.")
        if predecessor := session.predecessor:
            with changing(predecessor, even_closed=True) as predecessor:
                emit(predecessor, SuccessorDeleted(session.code))
        session.marked_for_deletion = True
        session.save()
        seats = list(session.entries.values_list("seat_id", flat=True))
        _delete_history(session)
        session.delete()
        Seat.objects.filter(pk__in=seats, entries=None).delete()


def _delete_history(session: Session) -> None:
    # The triggers look for the mark on the session's row, so that row must be the last to go.
    for relation in Session._meta.related_objects:
        model = relation.related_model
        if isinstance(model, type) and model is not Session:
            model._base_manager.filter(**{relation.field.name: session}).delete()


def _end(session: Session, by: User, ending: Session.Ending, reason: str) -> None:
    session.closed_at, session.ending, session.ending_reason = timezone.now(), ending, reason
    session.registration_open = False
    session.pairings.all().delete()
    emit(session, Closed(ending, reason), by)


def _carry(entry: Entry) -> Entry:
    return Entry(
        name=entry.name,
        seat_id=entry.seat_id,
        seed=entry.seed,
        added_by_organizer=entry.added_by_organizer,
        computer=entry.computer,
    )
