"""What hosts see of a destination's queue, and do to it. None of it waits for the network."""

from dataclasses import dataclass

from django.db.models import Max
from django.utils import translation
from django.utils.translation import gettext as _

from outbox.domain import queueing
from outbox.domain.change import changing_destination
from outbox.domain.news import Message, unlogged_event_id
from outbox.domain.trouble import explain
from outbox.models import Bookmark, Delivery, DeliveryQuerySet, Destination
from sessions_app.models import Session


@dataclass(frozen=True)
class Line:
    delivery: Delivery
    note: str
    # Whether it was refused, awaits approval, or is caught behind a failure.
    needs_a_host: bool


def line_of(delivery: Delivery, destination: Destination) -> Line:
    notes = []
    if delivery.state == Delivery.State.DROPPED:
        notes.append(
            _("It was no longer needed.")
            if delivery.is_reminder
            else _("A host skipped or replaced it.")
        )
    elif delivery.is_picture_refused:
        notes.append(_("Its picture was refused, so it goes without."))
    elif delivery.state == Delivery.State.WAITING and delivery.not_before:
        notes.append(_("The forum’s limit on private messages has been reached. It goes later."))
    if delivery.cause:
        notes.append(explain(delivery, destination.kind))
    is_stuck = delivery.state == Delivery.State.WAITING and bool(destination.cause)
    is_set_aside = delivery.state in (Delivery.State.FAILED, Delivery.State.HELD)
    return Line(delivery, " ".join(notes), is_stuck or is_set_aside)


def resume(destination: Destination, *, skip_missed: bool = False) -> None:
    """Try at once, whether it has stopped or is only waiting to try again."""
    with changing_destination(destination) as (_owner, destination):
        set_going(destination)
        if skip_missed:
            destination.deliveries.drop()
            destination.bookmarks.all().delete()
            start_from_now(destination)


def forget_wrong_times(destination: Destination) -> None:
    """Undo what a clock that was ahead has caused: a long wait, a stop or an early reminder."""
    with changing_destination(destination) as (_owner, destination):
        set_going(destination)
        for reminder in destination.deliveries.reminders_ahead_of_clock():
            queueing.forget_reminder(destination, reminder)
            reminder.delete()


def send_test(destination: Destination) -> None:
    with translation.override(destination.owner.language):
        sentence = _("This is a test message. News of the game will appear here.")
    message = Message(unlogged_event_id("test"), "test", destination.owner, sentence)
    with changing_destination(destination) as (_owner, destination):
        if not destination.deliveries.waiting().filter(action="test").exists():
            queueing.add(destination, queueing.word(destination, message))
        if destination.stopped_at:
            set_going(destination)


def retry(delivery: Delivery) -> None:
    with changing_destination(delivery.destination) as (_owner, destination):
        _queue_again(destination.deliveries.filter(pk=delivery.pk))
        if delivery.state == Delivery.State.WAITING or destination.stopped_at:
            set_going(destination)


def skip(delivery: Delivery) -> None:
    with changing_destination(delivery.destination) as (_owner, destination):
        destination.deliveries.filter(pk=delivery.pk).drop()
        if not destination.stopped_at and not destination.deliveries.waiting().exists():
            destination.forget_failures()


def note_approval(delivery: Delivery) -> None:
    """A forum does not tell the site when it has approved a post, so a host does."""
    with changing_destination(delivery.destination) as (_owner, destination):
        held = destination.deliveries.filter(pk=delivery.pk, state=Delivery.State.HELD)
        held.finish(Delivery.State.SENT)


def start_from_now(destination: Destination) -> None:
    """Put its bookmarks at the end of every log. It is introduced to the games still going."""
    owner = destination.owner
    if isinstance(owner, Session):
        games = Session.objects.filter(pk=owner.pk)
    else:
        games = owner.sessions()
        destination.last_series_event = owner.log.aggregate(last=Max("pk"))["last"] or 0
    Bookmark.objects.bulk_create(
        Bookmark(
            destination=destination,
            session_id=pk,
            last_event=last_event or 0,
            needs_introduction=closed_at is None,
        )
        for pk, closed_at, last_event in games.values_list("pk", "closed_at").annotate(Max("log"))
    )


def set_going(destination: Destination) -> None:
    if destination.stopped_at and destination.refusals:
        _queue_again(destination.deliveries.failed())
    destination.forget_failures()
    # Pictures are uploaded afresh: a forum deletes those that no post shows, and it may be new.
    destination.deliveries.waiting().update(not_before=None, picture_address="")


def _queue_again(rows: DeliveryQuerySet) -> None:
    # A private message has been erased. It is sent again from its own page.
    again = rows.set_aside().public()
    again.forget_failure()
    again.update(state=Delivery.State.WAITING, finished_at=None, picture_address="")
