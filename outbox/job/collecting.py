"""Turning what has happened, and what is about to, into deliveries."""

from django.utils import translation

from common.snapshot import snapshot
from outbox.models import Delivery, Destination, Topic
from outbox.queries import reminders
from outbox.queries.news import Unread, unread
from outbox.queries.reminders import Reminder
from outbox.queries.tables import table_after
from outbox.queries.topics import is_wanted
from outbox.reports.kinds import writer_for
from outbox.services import queueing
from outbox.services.leases import Lease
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
        queueing.queue_news(lease, read, deliveries, table)
    for bookmark, reminder, delivery in due:
        queueing.queue_reminder(lease, bookmark, reminder, [delivery] if delivery else [])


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
