"""A destination's queue: turning news and reminders into deliveries, and taking the next."""

from collections.abc import Sequence

from django.utils import translation

from common.snapshot import snapshot
from outbox.domain import reminders
from outbox.domain.leases import Lease
from outbox.domain.news import Message, unread
from outbox.domain.reminders import Reminder
from outbox.domain.services import service_of
from outbox.models import Delivery, Destination
from sessions_app.models import Session


def collect(lease: Lease, destination: Destination) -> None:
    """All wording and drawing is done outside a transaction, so that no game waits for it."""
    with snapshot():
        read = unread(destination)
        deliveries = [part for each in read.messages for part in word(destination, each)]
        due = [
            (bookmark, reminder, _word_reminder(destination, reminder))
            for bookmark, reminder in reminders.due(destination.bookmarks.all())
        ]
    if read.bookmarks or read.last_series_event != destination.last_series_event:
        with lease.renewing() as fresh:
            for bookmark in read.bookmarks:
                moved = ["last_event", "needs_introduction"]
                bookmark.save(update_fields=moved if bookmark.pk else None)
            fresh.last_series_event, fresh.last_table = read.last_series_event, read.last_table
            fresh.save(update_fields=["last_series_event", "last_table"])
            add(fresh, deliveries)
    for bookmark, reminder, worded in due:
        with lease.renewing() as fresh:
            fresh.bookmarks.filter(pk=bookmark.pk).update(
                **{reminder.topic.value: reminder.event_id}
            )
            # If a time moved and then moved back, this reminder may have been dropped. That row is
            # deleted, so that the reminder can be queued again.
            earlier = fresh.deliveries.filter(event_id=reminder.event_id)
            earlier.filter(state=Delivery.State.DROPPED).delete()
            add(fresh, worded)


def next_batch(lease: Lease, destination: Destination) -> list[Delivery]:
    """The deliveries that go as the next message. A reminder that has gone stale is dropped."""
    ready = destination.deliveries.ready()
    # Private messages go last, so that forty of them do not hold up a round.
    while first := ready.public().first() or ready.first():
        if not first.is_reminder:
            return service_of(destination).gather(first)
        for reminder in _word_again(destination, first):
            reminder.pk = first.pk
            return [reminder]
        with lease.renewing() as fresh:
            fresh.deliveries.filter(pk=first.pk).drop()
            forget_reminder(fresh, first)
    return []


def forget_reminder(destination: Destination, delivery: Delivery) -> None:
    """Its bookmark forgets it, so that it is queued afresh if it falls due again."""
    remembering = destination.bookmarks.filter(**{delivery.action: delivery.event_id})
    remembering.update(**{delivery.action: ""})


def add(destination: Destination, deliveries: Sequence[Delivery]) -> None:
    """One that is in the queue already, or has been sent, is left out."""
    for delivery in deliveries:
        delivery.destination = destination
    Delivery.objects.bulk_create(deliveries, ignore_conflicts=True)


def word(destination: Destination, message: Message) -> list[Delivery]:
    """In the service's markup, and the language of the game or series. They are not yet saved."""
    with translation.override(message.about.language):
        return service_of(destination).write(message)


def _word_reminder(destination: Destination, reminder: Reminder) -> list[Delivery]:
    with translation.override(reminder.session.language):
        message = reminder.message() if reminder.topic in destination.topics else None
    return word(destination, message) if message else []


def _word_again(destination: Destination, delivery: Delivery) -> list[Delivery]:
    """A reminder may have waited, while orders came in or its time was moved."""
    assert delivery.session_id is not None
    with snapshot():
        for reminder in reminders.timely(Session.objects.filter(pk=delivery.session_id)):
            if reminder.event_id == delivery.event_id:
                return _word_reminder(destination, reminder)
    return []
