"""Choosing the deliveries that a destination's next request carries."""

from collections.abc import Sequence
from copy import copy

from django.utils import translation

from common.splitting import length
from outbox.job.collecting import refreshed_reminder
from outbox.models import Delivery, Destination
from outbox.reports.chats import LIMITS, ChatWriter
from outbox.services import queueing
from outbox.services.leases import Lease

_MOST_CALLS_GATHERED = 100


def next_batch(lease: Lease, destination: Destination) -> list[Delivery]:
    """The next delivery, and if it is a radio call, the calls behind it that fit in one message."""
    ready = destination.deliveries.ready()
    # Private messages go last, so that forty of them do not hold up a round.
    while first := ready.public().first() or ready.first():
        if first.action == "called" and destination.is_for_people:
            return _calls_at_front(destination)
        if not first.is_reminder:
            return [first]
        if reminder := refreshed_reminder(destination, first):
            return [reminder]
        queueing.drop_stale_reminder(lease, first)
    return []


def as_one_message(destination: Destination, batch: Sequence[Delivery]) -> Delivery:
    """A copy, which is not to be saved."""
    message = copy(batch[0])
    message.text = "\n".join(each.text for each in batch)
    if message.is_picture_refused:
        message.picture = None
    if _was_overtaken(destination, message):
        with translation.override((message.session or destination.owner).language):
            message.text = ChatWriter(destination).marked_as_late(message.text, message.created_at)
    return message


def _calls_at_front(destination: Destination) -> list[Delivery]:
    calls: list[Delivery] = []
    room = LIMITS[destination.kind]
    for each in destination.deliveries.ready().public()[:_MOST_CALLS_GATHERED]:
        room -= length(each.text) + 1
        if each.action != "called" or (calls and room < 0):
            break
        calls.append(each)
    return calls


def _was_overtaken(destination: Destination, delivery: Delivery) -> bool:
    """Whether a chat refused it at first, and has been sent later news since."""
    # A reminder has just been worded afresh, and a private message is no part of the story.
    if not destination.is_for_people or delivery.is_reminder or delivery.recipient:
        return False
    later = destination.deliveries.public().filter(pk__gt=delivery.pk)
    return later.filter(state=Delivery.State.SENT).exclude(action="test").exists()
