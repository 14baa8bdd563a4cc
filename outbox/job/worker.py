"""One turn of work for one destination: queue what is new, and send what is waiting."""

import logging
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import count

from django.db import DatabaseError, connection
from django.utils import timezone

from common.errors import Refused
from outbox.job.batches import as_one_message, next_batch
from outbox.job.collecting import collect
from outbox.models import Delivery, Destination
from outbox.queries.trouble import state_of
from outbox.queries.work import ahead_of_clock
from outbox.remote import discord, discourse, webhook
from outbox.remote.connection import NoAnswer
from outbox.rules.results import Cause, Failed, Result, Sent
from outbox.rules.timing import back_off
from outbox.services import deliveries, leases, sending
from outbox.services.change import tell_dashboards
from outbox.services.leases import Lease, LeaseLost

_SENDERS = {"discord": discord.send, "discourse": discourse.send, "webhook": webhook.send}
# A worker sits out a pause as short as this. After a longer one, a later turn takes over.
_SHORT_PAUSE = timedelta(seconds=5)
_log = logging.getLogger("battleship.outbox")


def work_on(destination_id: int, must_stop: Callable[[], bool] = lambda: False) -> int:
    """Returns how many messages were sent. `must_stop` is asked before each one."""
    if misled := Destination.objects.filter(ahead_of_clock(), pk=destination_id).first():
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
        result = _send(destination, batch)
        _record(lease, destination, batch, result, must_stop)
        sent += isinstance(result, Sent)
    return sent


def _pause_of(destination: Destination) -> timedelta:
    now = timezone.now()
    return (destination.not_before or now) - now


def _send(destination: Destination, batch: Sequence[Delivery]) -> Result:
    message = as_one_message(destination, batch)
    # Many slow destinations at once must not use up PostgreSQL's connections.
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
    try:
        return _SENDERS[destination.kind](destination, message)
    except NoAnswer as silence:
        return Failed(silence.cause)
    except Exception as error:
        return _own_error(destination, error)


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
            latest = sending.record(lease, used, batch, result)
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
            latest = sending.note_unrecorded(lease, stop=is_last_try)
            _report(latest, shown)
        if is_last_try or latest.stopped_at:
            return
        time.sleep(min(back_off(attempt), _SHORT_PAUSE).total_seconds())


def _report(destination: Destination, earlier_state: str) -> None:
    if destination.stopped_at:
        _log.warning("Destination %s has stopped: %s.", destination.pk, destination.cause)
    tell_dashboards(destination, earlier_state, state_of(destination))


def _own_error(destination: Destination, error: Exception) -> Failed:
    # Without the error's message, which may quote the address or the key.
    where = "".join(traceback.format_tb(error.__traceback__))
    _log.error("Destination %s met %s:\n%s", destination.pk, type(error).__name__, where)
    return Failed(Cause.OWN_ERROR)
