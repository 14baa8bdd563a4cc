"""One turn of work for one destination: queue what is new, and send what is waiting."""

import logging
import time
import traceback
from collections.abc import Callable, Sequence
from datetime import timedelta

from django.db import DatabaseError, connection
from django.utils import timezone

from outbox.job.batches import as_one_message, next_batch
from outbox.job.collecting import collect
from outbox.models import Delivery, Destination
from outbox.queries.trouble import state_of
from outbox.remote import discord, discourse, webhook
from outbox.remote.connection import NoAnswer
from outbox.rules.results import Cause, Failed, Result, Sent
from outbox.services import leases, sending
from outbox.services.change import tell_dashboards
from outbox.services.leases import Lease, LeaseLost

_SENDERS = {"discord": discord.send, "discourse": discourse.send, "webhook": webhook.send}
# A worker sits out a pause as short as this. After a longer one, a later turn takes over.
_SHORT_PAUSE = timedelta(seconds=5)
_log = logging.getLogger("battleship.outbox")


def work_on(destination_id: int, must_stop: Callable[[], bool] = lambda: False) -> int:
    """Returns how many messages were sent. `must_stop` is asked before each one."""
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
                _record(lease, destination, [], _own_error(destination, error))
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
        _record(lease, destination, batch, result)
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


def _record(lease: Lease, before: Destination, batch: Sequence[Delivery], result: Result) -> None:
    state = state_of(before)
    after = sending.record(lease, before, batch, result)
    if after.stopped_at:
        _log.warning("Destination %s has stopped: %s.", after.pk, after.cause)
    tell_dashboards(after, state, state_of(after))


def _own_error(destination: Destination, error: Exception) -> Failed:
    # Without the error's message, which may quote the address or the key.
    where = "".join(traceback.format_tb(error.__traceback__))
    _log.error("Destination %s met %s:\n%s", destination.pk, type(error).__name__, where)
    return Failed(Cause.OWN_ERROR)
