"""What every kind of destination is told, before it is put into markup or JSON."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.times import format_time
from outbox.domain.news import News, NewTable, event_id
from outbox.domain.reminders import Reminder, missing_orders
from outbox.models import Delivery, Destination, Owner
from sessions_app.domain.events import sentence_of
from sessions_app.models import Session


@dataclass(frozen=True)
class Message:
    """An event of the log, or one that the outbox makes itself."""

    event_id: str
    action: str
    about: Owner
    sentence: str
    at: datetime = field(default_factory=timezone.now)
    data: dict[str, Any] = field(default_factory=dict)

    def delivery(self, text: str, **fields: Any) -> Delivery:
        return Delivery(
            session=self.about if isinstance(self.about, Session) else None,
            event_id=self.event_id,
            action=self.action,
            summary=self.sentence,
            text=text,
            **fields,
        )


@dataclass(frozen=True)
class Writer(ABC):
    """Makes deliveries, not yet saved, in the active language."""

    destination: Destination

    @abstractmethod
    def news(self, news: News, batch: Sequence[News]) -> list[Delivery]:
        """`batch` is all the news that is being queued with it, itself included."""

    @abstractmethod
    def reminder(self, reminder: Reminder) -> Delivery: ...

    @abstractmethod
    def table(self, new: NewTable) -> list[Delivery]: ...

    @abstractmethod
    def test(self) -> list[Delivery]: ...


def of_news(news: News) -> Message:
    row = news.row
    return Message(
        news.event_id, row.action, news.about, sentence_of(row), row.created_at, row.data or {}
    )


def of_reminder(reminder: Reminder) -> Message:
    session, data = reminder.session, dict[str, Any]()
    time = format_time(reminder.moment, session.zone)
    if reminder.round:
        missing = missing_orders(reminder)
        data |= {"round": reminder.round.number, "deadline": reminder.moment.isoformat()}
        data |= {"missing_orders": missing}
        sentence = ngettext(
            "Reminder: round %(round)s is due %(time)s. %(count)s order is missing.",
            "Reminder: round %(round)s is due %(time)s. %(count)s orders are missing.",
            missing,
        ) % {"round": reminder.round.number, "time": time, "count": missing}
    else:
        data |= {"starts_at": reminder.moment.isoformat()}
        sentence = _("Reminder: the game starts on %(time)s.") % {"time": time}
    action = reminder.topic.value
    return Message(reminder.event_id, action, session, sentence, reminder.due_from, data)


def of_table(new: NewTable) -> Message:
    sentence = _("The table of %(series)s has changed.") % {"series": new.series.title}
    return Message(new.event_id, "table", new.series, sentence, new.after.row.created_at)


def of_test(owner: Owner) -> Message:
    sentence = _("This is a test message. News of the game will appear here.")
    return Message(_own_id("test"), "test", owner, sentence)


def private_message_id() -> str:
    return _own_id("private")


def _own_id(sort: str) -> str:
    return event_id(timezone.now(), f"{sort}{secrets.token_hex(4)}")
