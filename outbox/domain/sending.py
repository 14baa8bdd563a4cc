"""One turn of work for one destination: queue what is new, and send what is waiting."""

import logging
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from datetime import datetime, timedelta
from itertools import count

from django.db import DatabaseError, connection
from django.utils import timezone, translation

from common.errors import Refused
from outbox.domain import deliveries, leases
from outbox.domain.change import tell_dashboards
from outbox.domain.leases import Lease, LeaseLost, ahead_of_clock
from outbox.domain.queueing import collect, next_batch
from outbox.domain.services import service_of
from outbox.domain.services.connection import NoAnswer
from outbox.domain.trouble import state_of
from outbox.models import PUSH, Delivery, DeliveryQuerySet, Destination
from outbox.rules import timing
from outbox.rules.results import (
    Cause,
    Failed,
    Held,
    PictureRefused,
    PrivateLimitReached,
    Result,
    Sent,
    Separately,
    Uploaded,
)
from outbox.rules.timing import back_off

# A worker sits out a pause as short as this. After a longer one, a later turn takes over.
_SHORT_PAUSE = timedelta(seconds=5)
_log = logging.getLogger("battleship.outbox")
_REFUSALS_TO_STOP = 3


def work_on(destination_id: int, must_stop: Callable[[], bool] = lambda: False) -> int:
    """Returns how many messages were sent. `must_stop` is asked before each one."""
    if misled := Destination.objects.of_hosts().filter(ahead_of_clock(), pk=destination_id).first():
        with suppress(Refused):  # It has just been removed.
            deliveries.forget_wrong_times(misled)
    lease = leases.take(destination_id)
    if lease is None:
        return 0
    try:
        return _work(lease, must_stop)
    except LeaseLost:
        return 0
    finally:
        lease.release()


def _work(lease: Lease, must_stop: Callable[[], bool]) -> int:
    sent, has_waited = 0, False
    while not must_stop():
        destination = Destination.objects.running().filter(pk=lease.destination_id).first()
        if destination is None:
            break
        try:
            if destination.kind != PUSH:
                collect(lease, destination)
            batch = next_batch(lease, destination)
        except (DatabaseError, LeaseLost):
            raise
        except Exception as error:
            if _pause_of(destination) <= timedelta():
                _record(lease, destination, [], _own_error(destination, error), must_stop)
            break
        if not batch:
            break
        pause = _pause_of(destination)
        if pause > timedelta() and not has_waited:
            if pause > _SHORT_PAUSE or destination.cause not in ("", Cause.RATE_LIMITED):
                break
            # Then look again, since more calls may have gathered and a reminder gone stale.
            time.sleep(pause.total_seconds())
            has_waited = True
            continue
        destination, has_waited = lease.renew(), False
        for result in _send(destination, batch):
            _record(lease, destination, batch, result, must_stop)
            sent += len(result.sent) if isinstance(result, Separately) else isinstance(result, Sent)
            if must_stop():
                return sent
    return sent


def _pause_of(destination: Destination) -> timedelta:
    now = timezone.now()
    return (destination.not_before or now) - now


def _send(destination: Destination, batch: Sequence[Delivery]) -> Iterator[Result]:
    service, message = service_of(destination), copy(batch[0])
    with translation.override((message.session or destination.owner).language):
        message.text = service.note_of_delay(message) + "\n".join(each.text for each in batch)
    if message.is_picture_refused:
        message.picture = None
    try:
        results = service.send(message)
        yield from results if isinstance(results, Iterator) else [results]
    except NoAnswer as silence:
        yield Failed(silence.cause)
    except Exception as error:
        yield _own_error(destination, error)


def _record(
    lease: Lease,
    used: Destination,
    batch: Sequence[Delivery],
    result: Result,
    must_stop: Callable[[], bool],
) -> None:
    """Keep the answer until the database takes it: if it were lost, the message would go again."""
    latest = used
    for attempt in count(1):
        try:
            shown = state_of(latest)
            latest = _store(lease, used, batch, result)
        except DatabaseError:
            if attempt == 1:
                _log.exception("Destination %s has an answer that cannot be stored yet.", used.pk)
        else:
            _report(latest, shown)
            return
        if not connection.in_atomic_block:
            connection.close()  # It may be broken, and the next query opens another.
        is_last_try = must_stop()
        with suppress(DatabaseError):
            shown = state_of(latest)
            latest = _note_unrecorded(lease, stop=is_last_try)
            _report(latest, shown)
        if is_last_try or latest.stopped_at:
            return
        time.sleep(min(back_off(attempt), _SHORT_PAUSE).total_seconds())


def _store(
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
        elif (destination.access, destination.signing_secret) != (used.access, used.signing_secret):
            # A host has changed the address meanwhile, so this says nothing about the new one.
            rows.forget_failure()
        elif isinstance(result, Uploaded):
            rows.update(picture_address=result.address)
        elif isinstance(result, PictureRefused):
            rows.note_failure(result.failure)
        elif isinstance(result, PrivateLimitReached):
            private = destination.deliveries.waiting().private()
            private.update(not_before=timezone.now() + result.wait)
        elif isinstance(result, Separately):
            _record_each(destination, result)
        elif result.cause is Cause.REFUSED and service_of(destination).sets_refused_aside:
            _record_refusal(destination, rows, sent[0], result)
        else:
            # If it has failed without its picture too, the picture was not the cause.
            rows.forget_failure()
            _record_failure(destination, result)
        destination.save()
    return destination


def _note_unrecorded(lease: Lease, *, stop: bool) -> Destination:
    """Show that `_store` keeps failing. `stop` it if the answer is about to be forgotten."""
    with lease.renewing() as destination:
        _record_failure(destination, Failed(Cause.UNRECORDED))
        # The worker that has the answer does the waiting.
        destination.not_before = None
        if stop:
            destination.stopped_at = timezone.now()
        destination.save()
    return destination


def _report(destination: Destination, earlier_state: str) -> None:
    if destination.stopped_at:
        _log.warning("Destination %s has stopped: %s.", destination.pk, destination.cause)
    tell_dashboards(destination, earlier_state, state_of(destination))


def _own_error(destination: Destination, error: Exception) -> Failed:
    # Without the error's message, which may quote the address or the key.
    where = "".join(traceback.format_tb(error.__traceback__))
    _log.error("Destination %s met %s:\n%s", destination.pk, type(error).__name__, where)
    return Failed(Cause.OWN_ERROR)


def _set_aside(rows: DeliveryQuerySet, first: Delivery, state: Delivery.State) -> None:
    """Its words are kept, to be sent again, unless they are private."""
    if first.recipient:
        rows.finish(state)
    else:
        rows.update(state=state, finished_at=timezone.now())


def _record_success(destination: Destination, first: Delivery, asked: timedelta | None) -> None:
    destination.forget_failures()
    wait = min(asked or timedelta(), timing.LONGEST_PAUSE)
    wait = max(wait, service_of(destination).pause_after(first))
    destination.not_before = timezone.now() + wait if wait else None


def _record_each(destination: Destination, result: Separately) -> None:
    rows = destination.deliveries
    rows.filter(pk__in=result.sent).finish(Delivery.State.SENT)
    rows.filter(pk__in=result.dropped).drop()
    for row in rows.filter(pk__in=result.failed):
        row.failures += 1
        row.not_before = _next_try(result.failed[row.pk], row.failures)
        row.save(update_fields=["failures", "not_before"])
    destination.forget_failures()


def _record_refusal(
    destination: Destination, rows: DeliveryQuerySet, first: Delivery, failure: Failed
) -> None:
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
    destination.not_before = _next_try(failure, destination.failures)


def _next_try(failure: Failed, failures: int) -> datetime:
    return timezone.now() + max(failure.wait or timedelta(), back_off(failures))
