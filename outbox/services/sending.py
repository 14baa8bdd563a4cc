"""Recording what came of a request, and deciding when the next may be made."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from outbox.models import Delivery, Destination
from outbox.rules import timing
from outbox.rules.results import Cause, Failed, PictureRefused, Result, Sent, Uploaded
from outbox.services.leases import Lease

REFUSALS_TO_STOP = 3
NO_FAILURE: dict[str, Any] = {"cause": "", "status": None, "reason": ""}
IN_GOOD_HEALTH: dict[str, Any] = {
    **NO_FAILURE,
    "failures": 0,
    "refusals": 0,
    "failing_since": None,
    "not_before": None,
    "stopped_at": None,
}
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
            rows.update(picture=None, **_fields_of(result.failure))
        elif result.cause is Cause.REFUSED:
            _record_refusal(destination, rows, sent[0], result)
        elif result.wait and result.wait > _LONGEST_WAIT_FOR_ALL and sent[0].recipient:
            private = destination.deliveries.waiting().exclude(recipient="")
            private.update(not_before=timezone.now() + result.wait)
        else:
            _record_failure(destination, result)
        destination.save()
    return destination


def finish(rows: QuerySet[Delivery], state: Delivery.State, **fields: Any) -> None:
    """Their words are erased, since they are not needed again and may hold a private link."""
    rows.update(state=state, finished_at=timezone.now(), text="", picture=None, **fields)


def drop(delivery: Delivery) -> None:
    finish(Delivery.objects.filter(pk=delivery.pk).waiting(), Delivery.State.DROPPED)


def _record_success(
    destination: Destination, rows: QuerySet[Delivery], first: Delivery, result: Sent
) -> None:
    finish(rows, Delivery.State.SENT, remote_id=result.remote_id)
    vars(destination).update(IN_GOOD_HEALTH)
    wait = result.wait or timedelta()
    if first.action == "called" and destination.is_for_people:
        wait = max(wait, timing.PAUSE_AFTER_CALLS)
    destination.not_before = timezone.now() + wait if wait else None


def _record_refusal(
    destination: Destination, rows: QuerySet[Delivery], first: Delivery, failure: Failed
) -> None:
    """The message is set aside, so that it does not hold up the ones behind it."""
    refusals = destination.refusals
    vars(destination).update(IN_GOOD_HEALTH)
    if first.recipient:
        # Most likely the forum name is wrong, which says nothing against the destination.
        finish(rows, Delivery.State.FAILED, **_fields_of(failure))
        return
    rows.update(state=Delivery.State.FAILED, finished_at=timezone.now(), **_fields_of(failure))
    destination.refusals = refusals + 1
    if destination.refusals >= REFUSALS_TO_STOP:
        vars(destination).update({**_fields_of(failure), "stopped_at": timezone.now()})


def _record_failure(destination: Destination, failure: Failed) -> None:
    """The message stays first in the queue."""
    now = timezone.now()
    vars(destination).update(_fields_of(failure))
    destination.failures += 1
    destination.failing_since = destination.failing_since or now
    if failure.cause.stops_destination or now - destination.failing_since >= timing.GIVE_UP_AFTER:
        destination.stopped_at = now
    destination.not_before = now + max(
        failure.wait or timedelta(), timing.back_off(destination.failures)
    )


def _fields_of(failure: Failed) -> dict[str, Any]:
    return {"cause": failure.cause.value, "status": failure.status, "reason": failure.reason}


def _credentials(destination: Destination) -> tuple[str, ...]:
    return (
        destination.url,
        destination.api_key,
        destination.api_username,
        destination.signing_secret,
    )
