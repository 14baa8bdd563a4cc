"""Which devices a notification goes to, and queueing it for them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from django.db import IntegrityError
from django.db.models import Q
from django.utils import timezone

from common.snapshot import snapshot
from common.times import latest_believable
from outbox.domain.leases import ahead_of_clock
from outbox.domain.notifications import subscriptions
from outbox.domain.notifications.occasions import Notification, timely
from outbox.models import PUSH, Delivery, Destination, QueuedNotification, Subscription
from outbox.rules import timing
from sessions_app.domain.due import Appointment, site_diary
from sessions_app.models import Hold, Session

# So many rows are written at a time. On SQLite, a call waits for whoever is writing.
_BATCH = 50


@site_diary(only_if="outbox_subscription")
def _to_queue(until: datetime) -> Iterator[Appointment]:
    """It comes after all that is overdue, so one `tick` publishes a round and tells of it."""
    yield Appointment(timezone.now(), "Notifications", queue_due)


def queue_due() -> str:
    """Queue each timely notification, once. Any number of processes may call it at once."""
    _tidy()
    due = {each.event_id: each for each in timely(Session.objects.all())}
    done = set(
        QueuedNotification.objects.filter(event_id__in=due).values_list("event_id", flat=True)
    )
    for event_id, notification in due.items():
        if event_id not in done:
            _queue(notification)
    return ""


def pages_for(notification: Notification, subscribed: Sequence[Subscription]) -> dict[str, str]:
    """Those of these subscriptions' devices that it is for, each with the page that it opens."""
    holds = Hold.objects.filter(device__in=[each.device for each in subscribed], ended_at=None)
    held = list(holds.order_by("taken_at").values_list("device", "seat"))
    pages = notification.pages({seat for _device, seat in held})
    return {device: pages[seat] for device, seat in held if seat in pages}


def _queue(notification: Notification) -> None:
    everybody = Subscription.objects.only("device", "destination")
    if not notification.is_reminder:
        latest = latest_believable(timezone.now())
        everybody = everybody.exclude(created_at__gt=notification.at, created_at__lte=latest)
    with snapshot():
        subscribed = list(everybody)
        devices = pages_for(notification, subscribed)
    deliveries = [
        Delivery(
            destination_id=each.destination_id,
            subscription=each,
            session=notification.session,
            event_id=f"{notification.event_id} {each.pk}",
            action=PUSH,
        )
        for each in subscribed
        if each.device in devices
    ]
    # Another process may be doing the same. Or a subscription may have just been deleted, and then
    # the next run finishes the work.
    with suppress(IntegrityError):
        for start in range(0, len(deliveries), _BATCH):
            Delivery.objects.bulk_create(deliveries[start : start + _BATCH], ignore_conflicts=True)
        QueuedNotification.objects.get_or_create(
            session=notification.session, event_id=notification.event_id
        )


def _tidy() -> None:
    """Forget what is long past, and what was done while the clock was ahead."""
    subscriptions.end_seatless()
    now = timezone.now()
    long_ago, latest = now - 2 * timing.NEWS_LASTS, latest_believable(now)
    deliveries = Delivery.objects.filter(action=PUSH)
    for rows in (
        deliveries.filter(finished_at__lt=long_ago),
        deliveries.filter(finished_at__gt=latest),
        QueuedNotification.objects.filter(Q(created_at__lt=long_ago) | Q(created_at__gt=latest)),
    ):
        if some := list(rows.values_list("pk", flat=True)[: 10 * _BATCH]):
            rows.filter(pk__in=some).delete()
    # A lane has no host to set it going again.
    lanes = Destination.objects.filter(kind=PUSH)
    for lane in lanes.filter(ahead_of_clock() | Q(stopped_at__isnull=False)):
        lane.deliveries.waiting().update(not_before=None)
        lane.forget_failures()
        lane.save(update_fields=["cause", "failures", "failing_since", "not_before", "stopped_at"])
