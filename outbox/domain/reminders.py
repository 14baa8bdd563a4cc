"""The reminders that are due: before a game's start, and before a round's deadline."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.times import format_time
from outbox.domain.news import Message, Topic, event_id
from outbox.models import Bookmark
from outbox.rules import timing
from sessions_app.models import Session, games


@dataclass(frozen=True)
class Reminder:
    topic: Topic  # Also the name of the field of `Bookmark` that remembers it.
    session: Session
    moment: datetime  # The start or the deadline.
    due_from: datetime
    round: int = 0  # Its number, if the moment is a deadline.

    @property
    def event_id(self) -> str:
        # Rounds that resolve early can share a deadline, so the round is part of it.
        return event_id(self.due_from, f"r{self.session.code}_{self.round}")

    def message(self) -> Message | None:
        """None when all orders are in, or when play has begun before the announced start."""
        session, moment = self.session, self.moment.isoformat()
        game, time = session.game, format_time(self.moment, session.zone)
        data: dict[str, Any]
        if self.round:
            if not (missing := len(game.missing_orders(session))):
                return None
            data = {"round": self.round, "deadline": moment, "missing_orders": missing}
            sentence = ngettext(
                "Reminder: round %(round)s is due %(time)s. %(count)s order is missing.",
                "Reminder: round %(round)s is due %(time)s. %(count)s orders are missing.",
                missing,
            ) % {"round": self.round, "time": time, "count": missing}
        elif session.is_locked and game.position(session):
            return None
        else:
            data = {"starts_at": moment}
            sentence = _("Reminder: the game starts on %(time)s.") % {"time": time}
        return Message(self.event_id, self.topic.value, session, sentence, self.due_from, data)


def timely(
    sessions: QuerySet[Session], before_start: timedelta = timing.REMIND_BEFORE_START
) -> Iterator[Reminder]:
    """Those whose moment is near and has not passed, whoever has had them already."""
    now = timezone.now()
    running = sessions.filter(closed_at=None, paused_at=None)
    for session in running.filter(starts_at__gt=now, starts_at__lte=now + before_start):
        assert session.starts_at is not None
        due_from = session.starts_at - before_start
        yield Reminder(Topic.START_REMINDER, session, session.starts_at, due_from)
    for game in games.registered():
        for each in game.due_soon(running, now + timing.MOST_BEFORE_DEADLINE):
            due_from = each.at - timing.remind_before_deadline(each.usual_length)
            if due_from <= now:
                yield Reminder(Topic.DEADLINE_REMINDER, each.session, each.at, due_from, each.round)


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
