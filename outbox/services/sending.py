"""Recording what came of a request, and deciding when the next may be made."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from outbox.models import Delivery, DeliveryQuerySet, Destination
from outbox.rules import timing
from outbox.rules.results import Cause, Failed, Held, PictureRefused, Result, Sent, Uploaded
from outbox.services.leases import Lease

_REFUSALS_TO_STOP = 3
# A forum counts requests by the minute. A longer wait is its daily limit on private messages.
_LONGEST_WAIT_FOR_ALL = timedelta(minutes=2)


def record(
    lease: Lease, used: Destination, sent: Sequence[Delivery], result: Result
) -> Destination:
    """`used` is the destination as it was for the request, which carried all of `sent`.

    Returns the destination as it is afterwards.
    """
    rows = Delivery.objects.filter(pk__in=[delivery.pk for delivery in sent])
    with lease.renewing() as destination:
        if destination.cause == Cause.UNRECORDED:
            destination.forget_failures()
        if isinstance(result, Sent):
            rows.update(remote_id=result.remote_id)
            rows.finish(Delivery.State.SENT)
            _record_success(destination, sent[0], result.wait)
        elif isinstance(result, Held):
            _set_aside(rows, sent[0], Delivery.State.HELD)
            _record_success(destination, sent[0], None)
        elif _credentials(destination) != _credentials(used):
            # A host has changed the address meanwhile, so this says nothing about the new one.
            rows.forget_failure()
        elif isinstance(result, Uploaded):
            rows.update(picture_address=result.address)
        elif isinstance(result, PictureRefused):
            rows.note_failure(result.failure)
        elif result.cause is Cause.REFUSED and destination.is_for_people:
            _record_refusal(destination, rows, sent[0], result)
        elif result.wait and result.wait > _LONGEST_WAIT_FOR_ALL and sent[0].recipient:
            private = destination.deliveries.waiting().private()
            private.update(not_before=timezone.now() + result.wait)
        else:
            # If it has failed without its picture too, the picture was not the cause.
            rows.forget_failure()
            _record_failure(destination, result)
        destination.save()
    return destination


def note_unrecorded(lease: Lease, *, stop: bool) -> Destination:
    """Show that `record` keeps failing. `stop` it if the answer is about to be forgotten."""
    with lease.renewing() as destination:
        _record_failure(destination, Failed(Cause.UNRECORDED))
        # The worker that has the answer does the waiting.
        destination.not_before = None
        if stop:
            destination.stopped_at = timezone.now()
        destination.save()
    return destination


def _set_aside(rows: DeliveryQuerySet, first: Delivery, state: Delivery.State) -> None:
    """Its words are kept, to be sent again, unless they are private."""
    if first.recipient:
        rows.finish(state)
    else:
        rows.update(state=state, finished_at=timezone.now())


def _record_success(destination: Destination, first: Delivery, asked: timedelta | None) -> None:
    destination.forget_failures()
    wait = min(asked or timedelta(), timing.LONGEST_PAUSE)
    if first.action == "called" and destination.is_for_people:
        wait = max(wait, timing.PAUSE_AFTER_CALLS)
    destination.not_before = timezone.now() + wait if wait else None


def _record_refusal(
    destination: Destination, rows: DeliveryQuerySet, first: Delivery, failure: Failed
) -> None:
    """The message is set aside, so that players do not miss a deadline that waits behind it."""
    rows.note_failure(failure)
    _set_aside(rows, first, Delivery.State.FAILED)
    refusals = destination.refusals
    destination.forget_failures()
    if first.recipient:
        # One recipient who is unknown, or takes no messages, says nothing against the destination.
        return
    destination.refusals = refusals + 1
    if destination.refusals >= _REFUSALS_TO_STOP:
        destination.note_failure(failure)
        destination.stopped_at = timezone.now()


def _record_failure(destination: Destination, failure: Failed) -> None:
    """The message stays first in the queue."""
    now = timezone.now()
    destination.note_failure(failure)
    destination.failures += 1
    destination.failing_since = destination.failing_since or now
    if failure.cause.stops_destination or now - destination.failing_since >= timing.GIVE_UP_AFTER:
        destination.stopped_at = now
    destination.not_before = now + max(
        failure.wait or timedelta(), timing.back_off(destination.failures)
    )


def _credentials(destination: Destination) -> tuple[str, ...]:
    return (
        destination.url,
        destination.api_key,
        destination.api_username,
        destination.signing_secret,
    )
