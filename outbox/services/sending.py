"""Recording what came of a request, and deciding when the next may be made."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from outbox.models import Delivery, DeliveryQuerySet, Destination
from outbox.rules import timing
from outbox.rules.results import Cause, Failed, PictureRefused, Result, Sent, Uploaded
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
        if isinstance(result, Sent):
            _record_success(destination, rows, sent[0], result)
        elif _credentials(destination) != _credentials(used):
            # A host has changed the address meanwhile, so this says nothing about the new one.
            pass
        elif isinstance(result, Uploaded):
            rows.update(picture_address=result.address)
        elif isinstance(result, PictureRefused):
            rows.note_failure(result.failure)
            rows.update(picture=None)
        elif result.cause is Cause.REFUSED and destination.is_for_people:
            _record_refusal(destination, rows, sent[0], result)
        elif result.wait and result.wait > _LONGEST_WAIT_FOR_ALL and sent[0].recipient:
            private = destination.deliveries.waiting().private()
            private.update(not_before=timezone.now() + result.wait)
        else:
            _record_failure(destination, result)
        destination.save()
    return destination


def _record_success(
    destination: Destination, rows: DeliveryQuerySet, first: Delivery, result: Sent
) -> None:
    rows.update(remote_id=result.remote_id)
    rows.finish(Delivery.State.SENT)
    destination.forget_failures()
    wait = result.wait or timedelta()
    if first.action == "called" and destination.is_for_people:
        wait = max(wait, timing.PAUSE_AFTER_CALLS)
    destination.not_before = timezone.now() + wait if wait else None


def _record_refusal(
    destination: Destination, rows: DeliveryQuerySet, first: Delivery, failure: Failed
) -> None:
    """The message is set aside, so that players do not miss a deadline that waits behind it."""
    rows.note_failure(failure)
    refusals = destination.refusals
    destination.forget_failures()
    if first.recipient:
        # Most likely the forum name is wrong, which says nothing against the destination.
        rows.finish(Delivery.State.FAILED)
        return
    rows.update(state=Delivery.State.FAILED, finished_at=timezone.now())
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
