"""Adding to a destination's queue, and moving its bookmarks in the same transaction."""

from collections.abc import Sequence

from outbox.models import Bookmark, Delivery, Destination
from outbox.queries.news import Unread
from outbox.queries.reminders import Reminder
from outbox.services.leases import Lease


def queue_news(lease: Lease, read: Unread, deliveries: Sequence[Delivery], table: str) -> None:
    """`table` is the digest of the latest table among the deliveries, or else the one before."""
    with lease.renewing() as destination:
        for bookmark in read.bookmarks:
            bookmark.save(
                update_fields=["last_event", "needs_introduction"] if bookmark.pk else None
            )
        destination.last_series_event, destination.last_table = read.last_series_event, table
        destination.save(update_fields=["last_series_event", "last_table"])
        add(destination, deliveries)


def queue_reminder(
    lease: Lease, bookmark: Bookmark, reminder: Reminder, deliveries: Sequence[Delivery]
) -> None:
    with lease.renewing() as destination:
        Bookmark.objects.filter(pk=bookmark.pk).update(**{reminder.topic.value: reminder.event_id})
        # If a time moved and then moved back, this reminder may have been dropped. That row is
        # deleted, so that the reminder can be queued again.
        earlier = destination.deliveries.filter(event_id=reminder.event_id)
        earlier.filter(state=Delivery.State.DROPPED).delete()
        add(destination, deliveries)


def drop_stale_reminder(lease: Lease, delivery: Delivery) -> None:
    with lease.renewing() as destination:
        destination.deliveries.filter(pk=delivery.pk).drop()
        forget_reminder(destination, delivery)


def forget_reminder(destination: Destination, delivery: Delivery) -> None:
    """Its bookmark forgets it, so that it is queued afresh if it falls due again."""
    remembering = destination.bookmarks.filter(**{delivery.action: delivery.event_id})
    remembering.update(**{delivery.action: ""})


def add(destination: Destination, deliveries: Sequence[Delivery]) -> None:
    """One that is in the queue already, or has been sent, is left out."""
    for delivery in deliveries:
        delivery.destination = destination
    Delivery.objects.bulk_create(deliveries, ignore_conflicts=True)
