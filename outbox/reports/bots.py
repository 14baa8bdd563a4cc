"""The JSON that a webhook is sent. It is a public format: see docs/webhooks.md."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any

from outbox.models import Delivery
from outbox.queries.news import News
from outbox.queries.reminders import Reminder
from outbox.queries.tables import NewTable
from outbox.reports import messages
from outbox.reports.messages import Message
from outbox.reports.writer import Writer
from series.models import Series
from series.queries.lookups import series_of
from sessions_app.models import Session
from sessions_app.records.export import closing_fingerprint_of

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
