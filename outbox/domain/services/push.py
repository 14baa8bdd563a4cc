"""A browser's push service, which passes an encrypted notification on to one device (RFC 8030).

It knows this site by a key (VAPID, RFC 8292), and needs no account.
"""

import json
import logging
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

import http_ece
import httpx
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.db import connections
from django.utils import timezone, translation
from py_vapid import Vapid

from outbox.domain.news import Message
from outbox.domain.notifications.audience import pages_for
from outbox.domain.notifications.occasions import Notification, timely
from outbox.domain.services import connection
from outbox.domain.services.base import Service
from outbox.models import Delivery, PushKey, Subscription
from outbox.rules.addresses import AddressError, push_service_of
from outbox.rules.results import Cause, Failed, Result, Separately
from sessions_app.models import Session

_log = logging.getLogger("battleship.outbox")
_MOST_IN_A_TURN, _SECONDS_FOR_A_TURN = 25, 1
_HOUR = 60 * 60


class Push(Service):
    def write(self, message: Message) -> list[Delivery]:
        """It reads no log: `notifications/audience.py` fills its queue."""
        return []

    def send(self, delivery: Delivery) -> Iterator[Result]:
        """Send it, and for a second the same notification to the devices that wait behind it.

        Asking the database afresh for each device would take the processor from a live game.
        """
        event_id = delivery.event_id.partition(" ")[0]
        waiting = self.destination.deliveries.ready().filter(event_id__startswith=f"{event_id} ")
        rows = waiting.select_related("subscription")[:_MOST_IN_A_TURN]
        queued = {row.pk: row.subscription for row in rows if row.subscription}
        # It may have waited, while it grew late or a device lost its seat.
        true_now = timely(Session.objects.filter(pk=delivery.session_id or 0))
        notification = next((each for each in true_now if each.event_id == event_id), None)
        if notification is None:
            yield Separately(dropped=list(queued))
            return
        pages = pages_for(notification, list(queued.values()))
        key = PushKey.objects.get().private_pem
        until = time.monotonic() + _SECONDS_FOR_A_TURN
        for pk, subscription in queued.items():
            if subscription.device not in pages:
                yield Separately(dropped=[pk])
            elif failure := self._push(subscription, notification, pages[subscription.device], key):
                is_kept = self._is_worth_retrying(failure, subscription)
                yield Separately(failed={pk: failure}) if is_kept else Separately(dropped=[pk])
            else:
                yield Separately(sent=[pk])
            if time.monotonic() >= until:
                break

    def _push(
        self, subscription: Subscription, notification: Notification, page: str, key: str
    ) -> Failed | None:
        try:
            push_service_of(subscription.endpoint, allow_private=settings.PRIVATE_DESTINATIONS)
        except AddressError:
            return Failed(Cause.NOT_ALLOWED)
        url = httpx.URL(subscription.endpoint)
        service_origin = f"{url.scheme}://{url.netloc.decode()}"
        # Apple's service asks that the signature change at most once an hour.
        expires = (int(timezone.now().timestamp()) // _HOUR + 12) * _HOUR
        headers = {
            "Authorization": _signed(key, service_origin, self.destination.origin, expires),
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
            return Failed(silence.cause)
        return None if answer.is_success else connection.failure(answer, self.destination)

    def _is_worth_retrying(self, failure: Failed, subscription: Subscription) -> bool:
        """Anybody can subscribe, so no answer ever stops the lane."""
        if failure.cause is Cause.GONE:
            Subscription.objects.filter(endpoint=subscription.endpoint).delete()
        elif failure.cause.stops_destination or failure.cause is Cause.REFUSED:
            why = failure.status or failure.cause
            _log.warning("A notification to %s was dropped: %s.", self.destination.url, why)
        else:
            return True
        return False


def make_key_if_missing(using: str, **kwargs: Any) -> None:
    """Called after migrations, and so when a site first starts."""
    if PushKey._meta.db_table in connections[using].introspection.table_names():
        PushKey.objects.using(using).get_or_create(pk=1, defaults={"private_pem": _new_pem})


def public_key() -> bytes:
    """What a browser subscribes with. Its push service then takes messages from this site only."""
    key = Vapid.from_pem(PushKey.objects.get().private_pem.encode()).public_key
    return bytes(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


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


@lru_cache
def _signed(pem: str, audience: str, contact: str, expires: int) -> str:
    # Strictly, the library refuses a site's address that has a port.
    signer = Vapid(Vapid.from_pem(pem.encode()).private_key, {"no-strict": True})
    return str(signer.sign({"aud": audience, "sub": contact, "exp": expires})["Authorization"])


def _new_pem() -> str:
    key = Vapid()
    key.generate_keys()
    return str(key.private_pem().decode())
