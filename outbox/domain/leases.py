"""One worker at a time sends to a destination, however many processes the site has."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from common.times import latest_believable
from outbox.models import Delivery, Destination
from outbox.rules import timing
from outbox.rules.timing import LEASE


class LeaseLost(Exception):
    """The destination was removed, or this worker stalled and another has taken over."""


@dataclass(frozen=True)
class Lease:
    destination_id: int
    token: str

    @contextmanager
    def renewing(self) -> Iterator[Destination]:
        """A transaction in which the destination is surely this worker's. Yields a fresh copy."""
        with transaction.atomic():
            mine = Destination.objects.filter(pk=self.destination_id, leased_to=self.token)
            if not mine.update(leased_until=timezone.now() + LEASE):
                raise LeaseLost
            yield mine.get()

    def renew(self) -> Destination:
        with self.renewing() as destination:
            return destination

    def release(self) -> None:
        mine = Destination.objects.filter(pk=self.destination_id, leased_to=self.token)
        mine.update(leased_to="", leased_until=None)


def take(destination_id: int) -> Lease | None:
    """None if another worker has the destination, or it has stopped."""
    lease = Lease(destination_id, secrets.token_hex(16))
    free = Destination.objects.filter(pk=destination_id).running().unleased()
    taken = free.update(leased_to=lease.token, leased_until=timezone.now() + LEASE)
    return lease if taken else None


def ahead_of_clock() -> Q:
    """Matches the destinations that have stored a time which only a wrong clock could have set."""
    now = timezone.now()
    latest = latest_believable(now)
    postponed = Delivery.objects.waiting().filter(
        destination=OuterRef("pk"), not_before__gt=latest + timing.GIVE_UP_AFTER
    )
    return (
        Q(stopped_at__gt=latest)
        | Q(failing_since__gt=latest)
        | Q(not_before__gt=latest + timing.GIVE_UP_AFTER)
        | Q(not_before__gt=latest + timing.LONGEST_PAUSE, cause="")
        | Q(Exists(postponed))
        | Q(pk__in=Delivery.objects.reminders_ahead_of_clock().values("destination"))
    )
