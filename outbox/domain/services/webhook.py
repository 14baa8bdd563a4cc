"""A bot's webhook: its JSON, which is a public format (docs/webhooks.md), and its signature."""

import json
import secrets
from base64 import b64encode
from datetime import UTC
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from standardwebhooks import webhooks

from outbox.domain.news import Message, Topic
from outbox.domain.services import connection
from outbox.domain.services.base import Service
from outbox.models import Delivery
from outbox.rules.results import Cause, Result, Sent
from series.domain.lookups import series_of
from series.models import Series
from sessions_app.models import Session


class Webhook(Service):
    heading = _("A webhook for a bot")
    instructions = _("Each event is sent as signed JSON. You are shown the signing secret next.")
    url_label = _("The bot’s address")
    # A bot can ignore what it has no use for, so it gets the whole log.
    unticked_topics = (Topic.CALLS,)
    advice = {Cause.WRONG_KEY: _("Give the bot its signing secret, then try again.")}

    def new_signing_secret(self) -> str:
        return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"

    def write(self, message: Message) -> list[Delivery]:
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
        return [message.delivery(json.dumps(body, ensure_ascii=False))]

    def send(self, delivery: Delivery) -> Result:
        # Each attempt is signed afresh, since receivers turn down a signature that is minutes old.
        now = timezone.now()
        signer = webhooks.Webhook(self.destination.signing_secret)
        signature = signer.sign(delivery.event_id, now, delivery.text)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": delivery.event_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": signature,
        }
        answer = connection.post(self.destination.url, headers, content=delivery.text.encode())
        # Nothing of a bot's answer is kept but its status: the address could be any program's.
        return Sent() if answer.is_success else connection.failure(answer, self.destination)

    def _session(self, session: Session) -> dict[str, Any]:
        starts_at = session.starts_at and session.starts_at.astimezone(UTC).isoformat()
        return {**self._named(session), "practice": session.practice, "starts_at": starts_at}

    def _named(self, owner: Session | Series) -> dict[str, Any]:
        url = self.destination.link(owner.get_absolute_url())
        return {"code": owner.code, "title": owner.title, "mode": owner.mode, "url": url}
