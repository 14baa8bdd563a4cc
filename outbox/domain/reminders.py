"""The reminders that are due: before a game's start, and before a round's deadline."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from outbox.domain.news import event_id
from outbox.models import Bookmark, Topic
from outbox.rules import timing
from salvo.domain.position import Position, options_of
from salvo.models import Round
from sessions_app.engines import engine_for
from sessions_app.models import Session


@dataclass(frozen=True)
class Reminder:
    topic: Topic  # Also the name of the field of `Bookmark` that remembers it.
    session: Session
    moment: datetime  # The start or the deadline.
    due_from: datetime
    round: Round | None = None

    @property
    def event_id(self) -> str:
        # Rounds that resolve early can share a deadline, so the round is part of it.
        number = self.round.number if self.round else 0
        return event_id(self.due_from, f"r{self.session.code}_{number}")


def timely(sessions: QuerySet[Session]) -> Iterator[Reminder]:
    """Those whose moment is near and has not passed, whoever has had them already."""
    now = timezone.now()
    running = sessions.filter(closed_at=None, paused_at=None)
    for session in running.filter(
        starts_at__gt=now, starts_at__lte=now + timing.REMIND_BEFORE_START
    ):
        assert session.starts_at is not None
        due_from = session.starts_at - timing.REMIND_BEFORE_START
        yield Reminder(Topic.START_REMINDER, session, session.starts_at, due_from)
    near = Round.objects.filter(
        session__in=running,
        is_open=True,
        deadline__gt=now,
        deadline__lte=now + timing.MOST_BEFORE_DEADLINE,
    )
    for each in near.select_related("session"):
        usual_length = (
            options_of(each.session).cadence.deadline_after(each.deadline) - each.deadline
        )
        due_from = each.deadline - timing.remind_before_deadline(usual_length)
        if due_from <= now:
            yield Reminder(Topic.DEADLINE_REMINDER, each.session, each.deadline, due_from, each)


def due(bookmarks: QuerySet[Bookmark]) -> list[tuple[Bookmark, Reminder]]:
    """The timely reminders that these bookmarks' destinations have not had."""
    reminders = list(timely(Session.objects.filter(pk__in=bookmarks.values("session"))))
    return [
        (bookmark, reminder)
        for bookmark in bookmarks.filter(session__in=[each.session for each in reminders])
        for reminder in reminders
        if bookmark.session_id == reminder.session.pk
        and getattr(bookmark, reminder.topic) != reminder.event_id
    ]


def missing_orders(reminder: Reminder) -> int:
    return len(Position.of(reminder.session).waiting_for)


def is_still_useful(reminder: Reminder) -> bool:
    """There is none when all orders are in, or when play has begun before the announced start."""
    if reminder.round:
        return missing_orders(reminder) > 0
    session = reminder.session
    return not session.is_locked or engine_for(session.mode).position(session) == 0
