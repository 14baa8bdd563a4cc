"""A browser's push service, which passes an encrypted notification on to one device (RFC 8030)."""

import json
import logging
from zoneinfo import ZoneInfo

import http_ece
import httpx
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.utils import timezone, translation

from outbox.domain.notifications import keys
from outbox.domain.notifications.audience import pages_for
from outbox.domain.notifications.occasions import Notification, timely
from outbox.domain.services import connection
from outbox.domain.services.base import Message, Service
from outbox.models import Delivery, Subscription
from outbox.rules.addresses import AddressError, push_service_of
from outbox.rules.results import Cause, Dropped, Failed, Postponed, Result, Sent
from sessions_app.models import Session

_log = logging.getLogger("battleship.outbox")


class Push(Service):
    def write(self, message: Message) -> list[Delivery]:
        """It reads no log: `notifications/audience.py` fills its queue."""
        return []

    def send(self, delivery: Delivery) -> Result:
        """A notification may have waited, while it grew late or the device lost its seat."""
        for subscription in Subscription.objects.filter(pk=delivery.subscription_id or 0):
            for notification in timely(Session.objects.filter(pk=delivery.session_id or 0)):
                if delivery.event_id.startswith(f"{notification.event_id} "):
                    for page in pages_for(notification, [subscription]).values():
                        return self._push(subscription, notification, page)
        return Dropped()

    def _push(self, subscription: Subscription, notification: Notification, page: str) -> Result:
        try:
            push_service_of(subscription.endpoint, allow_private=settings.PRIVATE_DESTINATIONS)
        except AddressError:
            return self._after(Failed(Cause.NOT_ALLOWED), subscription)
        url = httpx.URL(subscription.endpoint)
        service_origin = f"{url.scheme}://{url.netloc.decode()}"
        headers = {
            "Authorization": keys.authorization(service_origin, self.destination.origin),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            # The service drops it if the phone stays out of reach for this many seconds.
            "TTL": str(max(int((notification.late_at - timezone.now()).total_seconds()), 0)),
            # A phone that is asleep is woken only for these.
            "Urgency": "high" if notification.is_reminder else "normal",
        }
        content = _encrypt(_words(subscription, notification, page), subscription)
        try:
            answer = connection.post(subscription.endpoint, headers, content=content)
        except connection.NoAnswer as silence:
            return self._after(Failed(silence.cause), subscription)
        if answer.is_success:
            return Sent()
        return self._after(connection.failure(answer, self.destination), subscription)

    def _after(self, failure: Failed, subscription: Subscription) -> Result:
        """Anybody can subscribe, so one device's failure must never hold up the lane."""
        if failure.cause is Cause.GONE:
            Subscription.objects.filter(endpoint=subscription.endpoint).delete()
        elif failure.cause.stops_destination or failure.cause is Cause.REFUSED:
            why = failure.status or failure.cause
            _log.warning("A notification to %s was dropped: %s.", self.destination.url, why)
        else:
            return Postponed(failure)
        return Dropped()


def _words(subscription: Subscription, notification: Notification, page: str) -> dict[str, str]:
    """What static/js/service-worker.js shows."""
    session = notification.session
    zone = ZoneInfo(subscription.time_zone) if subscription.time_zone else session.zone
    with translation.override(subscription.language):
        return {
            "title": session.title,
            "body": notification.sentence(zone),
            "lang": subscription.language,
            "url": page,
            "tag": notification.event_id,
        }


def _encrypt(words: dict[str, str], subscription: Subscription) -> bytes:
    """So that only the device can read it (RFC 8291)."""
    encrypted: bytes = http_ece.encrypt(
        json.dumps(words, ensure_ascii=False).encode(),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=bytes(subscription.p256dh),
        auth_secret=bytes(subscription.auth),
    )
    return encrypted
