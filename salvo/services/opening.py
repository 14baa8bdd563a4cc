"""Starting and stopping a round's clock. Call these inside `changing`."""

from datetime import datetime

from django.utils import timezone

from accounts.models import User
from salvo.events import DeadlineMoved, RoundOpened
from salvo.models import Orders, Round, write_cells
from salvo.queries.position import Position
from salvo.queries.timetable import deadline_on_opening
from salvo.rules import STANDARD_SHOTS
from salvo.services import practice
from sessions_app.models import Session
from sessions_app.services.change import emit


def open_round(
    session: Session, by: User | None, shots: int = STANDARD_SHOTS, deadline: datetime | None = None
) -> None:
    """After an undo the round may exist already, and keeps the orders that were saved for it."""
    position = Position.of(session)
    if position.is_frozen:
        return
    interrupted = session.rounds.filter(number=position.round_number).first()
    deadline = deadline or deadline_on_opening(session, interrupted)
    opened = interrupted or Round(session=session, number=position.round_number)
    if opened.shots != shots:
        opened.shots = opened.next_shots = shots
    if opened.deadline != deadline:
        opened.deadline, opened.unextended_deadline = deadline, None
    opened.is_open = True
    opened.save()
    emit(session, RoundOpened(opened.number, shots, deadline.isoformat(), session.time_zone), by)
    _save_orders_left_ahead(position, opened)
    _send_computers_orders(position, opened)


def follow_outcome(session: Session) -> None:
    """Stop the open round's clock, or start it again, after a change other than a publication."""
    position = Position.of(session)
    current = None if position.is_frozen else position.round
    if current is None:
        session.rounds.filter(is_open=True).update(is_open=False)
    elif not current.is_open:
        # Nobody could send orders while the game stood finished, so nobody has missed anything.
        if position.deadline_has_passed:
            deadline = position.options.cadence.deadline_after(session.paused_at or timezone.now())
            current.unextended_deadline = None
            move_deadline(session, current, deadline, None)
        current.is_open = True
        current.save()


def move_deadline(session: Session, current: Round, deadline: datetime, by: User | None) -> None:
    before, current.deadline = current.deadline, deadline
    current.save()
    moved = DeadlineMoved(
        current.number, deadline.isoformat(), before.isoformat(), session.time_zone
    )
    emit(session, moved, by)


def _save_orders_left_ahead(position: Position, opened: Round) -> None:
    """They count even if the house rule has been switched off since they were left."""
    saved = {row.entry_id: row for row in opened.orders.all()}
    left = position.session.orders_ahead.filter(round_number=opened.number)
    for entry, row in {row.entry_id: row for row in left}.items():
        shots, existing = write_cells(row.cells[: opened.shots]), saved.get(entry)
        # A round that opens again after an undo may allow another number of shots than before.
        is_due = not existing or (
            existing.source == Orders.Source.AHEAD and existing.shots != shots
        )
        if shots and is_due and position.numbers[entry] in position.game.active:
            position.session.orders.create(
                round=opened, attempt=1, entry_id=entry, shots=shots, source=Orders.Source.AHEAD
            )


def _send_computers_orders(position: Position, opened: Round) -> None:
    substituted = position.session.orders.filter(source=Orders.Source.SUBSTITUTION)
    # The first computer player sends no orders, so that a moderator can rehearse pasting some in.
    for entry in [entry for entry in position.entries if entry.computer][1:]:
        player = position.numbers[entry.pk]
        if player in position.game.active and not substituted.filter(entry=entry).exists():
            position.session.orders.create(
                round=opened,
                attempt=1,
                entry=entry,
                shots=write_cells(practice.choose_shots(position.game, player, opened.shots)),
                source=Orders.Source.COMPUTER,
            )
