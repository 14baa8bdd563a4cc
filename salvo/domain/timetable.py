"""A round's deadline and number of shots, and starting and stopping its clock."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import GreaterThan
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.times import format_stored_time, latest_believable
from salvo.domain.position import Position, options_of
from salvo.domain.practice import deadline_for_watching, send_computers_orders
from salvo.models import Orders, Round, write_cells
from salvo.rules.deadlines import GRACE
from salvo.rules.orders import MAX_SHOTS, STANDARD_SHOTS
from sessions_app.domain.change import emit
from sessions_app.domain.events import Event
from sessions_app.models import LogEntry, Session


@dataclass(frozen=True)
class RoundOpened(Event):
    action = "round_opened"

    round: int
    shots: int
    deadline: str
    time_zone: str

    def sentence(self) -> str:
        words = _("Round %(round)s is open: %(shots)s shots each, due %(due)s.")
        return words % {**vars(self), "due": format_stored_time(self.deadline, self.time_zone)}


@dataclass(frozen=True)
class DeadlineMoved(Event):
    action = "deadline_moved"

    round: int
    deadline: str
    previous_deadline: str
    time_zone: str

    def sentence(self) -> str:
        words = _("The deadline of round %(round)s is now %(due)s.")
        return words % {**vars(self), "due": format_stored_time(self.deadline, self.time_zone)}


def usual_deadline(session: Session) -> datetime:
    """The deadline of a round that opened now. No round's time runs before the announced start."""
    now = timezone.now()
    return options_of(session).cadence.deadline_after(max(now, session.starts_at or now))


def deadline_on_opening(session: Session, interrupted: Round | None) -> datetime:
    """The deadline of a round that opens now.

    `interrupted` is that round, if it was open until the round before it was undone. Its extension
    then stands, unless it is about to run out. Otherwise players get a whole round to answer the
    corrected results, and never less than they had been promised.
    """
    if interrupted is None:
        return usual_deadline(session)
    if interrupted.unextended_deadline and interrupted.deadline >= timezone.now() + GRACE:
        return interrupted.deadline
    return max(interrupted.deadline, usual_deadline(session))


def next_deadline(position: Position) -> datetime | None:
    """The next round's, if this one were published now. A round that was undone has none."""
    following = _following(position)
    if following and any(each.round_id == following.pk for each in position.history):
        return None
    return deadline_on_opening(position.session, following)


def earliest_deadline(session: Session, current: Round) -> datetime | None:
    """How far the deadline may be brought forward (S10). None if it may not be."""
    unextended = current.unextended_deadline or current.deadline
    if unextended > usual_deadline(session):
        # It is further off than a whole round. The server's clock was ahead when it was set, and
        # what it should have been is no longer known.
        return timezone.now()
    return unextended if unextended < current.deadline else None


def set_by_a_wrong_clock() -> Q:
    """Of sessions: the deadline was set at a time that has not come yet, by over an hour.

    A clock that is behind even the lock is itself the wrong one, so it proves nothing.
    """
    latest = _deadline_settings().filter(session=OuterRef("pk")).values("created_at")[:1]
    now = timezone.now()
    return Q(GreaterThan(Subquery(latest), latest_believable(now, GRACE)), locked_at__lte=now)


def deadline_by_the_right_clock(session: Session, current: Round) -> datetime:
    """The one that stood before the clock went wrong, if it is an hour away, or a whole round."""
    now = timezone.now()
    before = _deadline_settings().filter(
        session=session, data__round=current.number, created_at__lte=latest_believable(now)
    )
    if row := before.first():
        announced = datetime.fromisoformat(row.data["deadline"])
        if announced >= now + GRACE:
            return announced
    return usual_deadline(session)


def next_shots_range(position: Position) -> range:
    """How many shots the next round may allow.

    If an undo interrupted that round, no fewer than a player has already sent. If it was once
    published, only the number that it had.
    """
    following = _following(position)
    if following is None:
        return range(STANDARD_SHOTS, MAX_SHOTS + 1)
    if following.publications.exists():
        return range(following.shots, following.shots + 1)
    latest = {row.entry_id: row for row in following.orders.all()}.values()
    saved = [len(row.cells) for row in latest if row.source != Orders.Source.AHEAD]
    return range(max([STANDARD_SHOTS, *saved]), MAX_SHOTS + 1)


def planned_shots(position: Position) -> int:
    """The next round's shots unless a host says otherwise. After an undo, what was announced."""
    assert position.round is not None
    following = _following(position)
    return following.shots if following and position.is_frozen else position.round.next_shots


def open_round(
    session: Session, by: User | None, shots: int = STANDARD_SHOTS, deadline: datetime | None = None
) -> None:
    """After an undo the round may exist already, and keeps the orders that were saved for it."""
    position = Position.of(session)
    if position.is_frozen:
        return
    interrupted = session.rounds.filter(number=position.round_number).first()
    deadline = (
        deadline_for_watching(position) or deadline or deadline_on_opening(session, interrupted)
    )
    opened = interrupted or Round(session=session, number=position.round_number)
    if opened.shots != shots:
        opened.shots = opened.next_shots = shots
    if opened.deadline != deadline:
        opened.deadline, opened.unextended_deadline = deadline, None
    opened.is_open = True
    opened.save()
    emit(session, RoundOpened(opened.number, shots, deadline.isoformat(), session.time_zone), by)
    _save_orders_left_ahead(position, opened)
    send_computers_orders(position, opened)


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


def _deadline_settings() -> QuerySet[LogEntry]:
    """The latest first."""
    actions = [RoundOpened.action, DeadlineMoved.action]
    return LogEntry.objects.filter(action__in=actions).order_by("-pk")


def _following(position: Position) -> Round | None:
    return position.session.rounds.filter(number=position.round_number + 1).first()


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
