"""A bot's webhook: its JSON, which is a public format (docs/webhooks.md), and its signature."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any

from django.utils import timezone
from standardwebhooks.webhooks import Webhook

from outbox.domain import messages
from outbox.domain.messages import Message, Writer
from outbox.domain.news import News, NewTable
from outbox.domain.reminders import Reminder
from outbox.domain.services import connection
from outbox.models import Delivery, Destination
from outbox.rules.results import Result, Sent
from series.domain.lookups import series_of
from series.models import Series
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.models import Session

_ROWS_OF_TABLE = 100


class BotWriter(Writer):
    def news(self, news: News, batch: Sequence[News]) -> list[Delivery]:
        message = messages.of_news(news)
        if news.action == "closed" and isinstance(news.about, Session):
            fingerprint = {"closing_fingerprint": closing_fingerprint_of(news.about)}
            message = replace(message, data={**message.data, **fingerprint})
        return [self._delivery(message)]

    def reminder(self, reminder: Reminder) -> Delivery:
        return self._delivery(messages.of_reminder(reminder))

    def table(self, new: NewTable) -> list[Delivery]:
        rows = [
            {name: getattr(row, name) for name in ("place", "name", "points", "played", "wins")}
            for row in new.table.rows[:_ROWS_OF_TABLE]
        ]
        data = {
            "season": new.table.season.number,
            "players": len(new.table.rows),
            "standings": rows,
        }
        return [self._delivery(replace(messages.of_table(new), data=data))]

    def test(self) -> list[Delivery]:
        return [self._delivery(messages.of_test(self.destination.owner))]

    def _delivery(self, message: Message) -> Delivery:
        about = message.about
        series = about if isinstance(about, Series) else series_of(about)
        body = {
            "id": message.event_id,
            "action": message.action,
            # The specification's name for the same thing, which its libraries and gateways expect.
            "type": message.action,
            "timestamp": message.at.astimezone(UTC).isoformat(),
            "data": message.data,
            "sentence": message.sentence,
            "language": about.language,
            "session": self._session(about) if isinstance(about, Session) else None,
            "series": self._named(series) if series else None,
        }
        return message.delivery(json.dumps(body, ensure_ascii=False))

    def _session(self, session: Session) -> dict[str, Any]:
        starts_at = session.starts_at and session.starts_at.astimezone(UTC).isoformat()
        return {**self._named(session), "practice": session.practice, "starts_at": starts_at}

    def _named(self, owner: Session | Series) -> dict[str, Any]:
        url = self.destination.link(owner.get_absolute_url())
        return {"code": owner.code, "title": owner.title, "mode": owner.mode, "url": url}


def send(destination: Destination, delivery: Delivery) -> Result:
    # Each attempt is signed afresh, since receivers turn down a signature that is minutes old.
    now = timezone.now()
    signature = Webhook(destination.signing_secret).sign(delivery.event_id, now, delivery.text)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery.event_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signature,
    }
    answer = connection.post(destination.url, headers, content=delivery.text.encode())
    # Nothing of a bot's answer is kept but its status: the address could be any program's.
    return Sent() if answer.is_success else connection.failure(answer, destination)
