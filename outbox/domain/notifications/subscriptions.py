"""Turning a device's notifications on and off."""

import zlib
from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from common.errors import Refused
from outbox.models import PUSH, Destination, Subscription
from outbox.rules.addresses import AddressError, push_service_of
from sessions_app.models import Hold

# A destination makes one request at a time, so this many go to one push service at once.
LANES = 4


def subscribe(device: str, site_url: str, endpoint: str, **details: Any) -> None:
    """`details` are the other fields of `Subscription`. Asking again brings them up to date."""
    try:
        service = push_service_of(endpoint, allow_private=settings.PRIVATE_DESTINATIONS)
    except AddressError:
        raise Refused(_("This site does not know your browser’s push service.")) from None
    if not Hold.objects.filter(device=device, ended_at=None).exists():
        raise Refused(_("Join a game first. Notifications are about your own games."))
    with transaction.atomic():
        destination, _is_new = Destination.objects.get_or_create(
            lane=f"{service} {zlib.crc32(endpoint.encode()) % LANES}",
            defaults={"kind": PUSH, "url": f"https://{service}/", "site_url": site_url},
        )
        # A browser keeps its subscription when it loses its cookie.
        Subscription.objects.filter(endpoint=endpoint).exclude(device=device).delete()
        Subscription.objects.update_or_create(
            device=device, defaults={"destination": destination, "endpoint": endpoint, **details}
        )


def unsubscribe(device: str) -> None:
    Subscription.objects.filter(device=device).delete()


def end_seatless(devices: Collection[str] | None = None, **kwargs: Any) -> None:
    """End the subscriptions of devices that hold no seat any more: of these, or of any."""
    seatless = Subscription.objects.exclude(
        Exists(Hold.objects.filter(device=OuterRef("device"), ended_at=None))
    )
    if devices is not None:
        seatless = seatless.filter(device__in=devices)
    if seatless.exists():  # On SQLite, deleting even nothing waits for the write lock.
        seatless.delete()
