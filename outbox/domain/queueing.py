"""Turning what has happened, and what is about to, into deliveries."""

from collections.abc import Sequence

from django.utils import translation

from common.snapshot import snapshot
from outbox.domain import reminders
from outbox.domain.leases import Lease
from outbox.domain.news import Unread, is_wanted, table_after, unread
from outbox.domain.reminders import Reminder
from outbox.domain.services.kinds import writer_for
from outbox.models import Bookmark, Delivery, Destination, Topic
from sessions_app.models import Session


def collect(lease: Lease, destination: Destination) -> None:
    """All wording and drawing is done outside a transaction, so that no game waits for it."""
    with snapshot():
        read = unread(destination)
        deliveries, table = _word_news(destination, read)
        due = [
            (bookmark, reminder, _word_reminder(destination, reminder))
            for bookmark, reminder in reminders.due(destination.bookmarks.all())
        ]
    if read.bookmarks or read.news:
        queue_news(lease, read, deliveries, table)
    for bookmark, reminder, delivery in due:
        queue_reminder(lease, bookmark, reminder, [delivery] if delivery else [])


def refreshed_reminder(destination: Destination, delivery: Delivery) -> Delivery | None:
    """A reminder may have waited: it is worded afresh, or is None if it has gone stale."""
    assert delivery.session_id is not None
    with snapshot():
        for reminder in reminders.timely(Session.objects.filter(pk=delivery.session_id)):
            if reminder.event_id == delivery.event_id:
                fresh = _word_reminder(destination, reminder)
                if fresh:
                    fresh.pk = delivery.pk
                return fresh
    return None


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


def _word_news(destination: Destination, read: Unread) -> tuple[list[Delivery], str]:
    """The deliveries, and the digest of the last table that the destination will have had."""
    writer, deliveries = writer_for(destination), []
    wants_table = Topic.TABLE in destination.topics
    new_table = table_after(read.news, destination.last_table) if wants_table else None
    for news in read.news:
        with translation.override(news.about.language):
            if is_wanted(news, destination):
                deliveries += writer.news(news, read.news)
        if new_table and new_table.after is news:
            with translation.override(new_table.series.language):
                deliveries += writer.table(new_table)
    return deliveries, new_table.table.digest if new_table else destination.last_table


def _word_reminder(destination: Destination, reminder: Reminder) -> Delivery | None:
    if reminder.topic not in destination.topics or not reminders.is_still_useful(reminder):
        return None
    with translation.override(reminder.session.language):
        return writer_for(destination).reminder(reminder)
