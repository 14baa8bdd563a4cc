"""The destinations that a host should look at."""

from datetime import timedelta

from django.db.models import Count, Q, QuerySet

from outbox.models import Delivery, Destination
from outbox.rules.results import Cause

# With the waits between attempts, this many have taken half a minute. Fewer are not worth an alarm.
FAILURES_TO_WARN = 6
# A refused message of a game that closed longer ago than this is no longer the admin's business.
RECENT = timedelta(days=7)


def in_trouble(destinations: QuerySet[Destination]) -> list[Destination]:
    """Those that have stopped, keep failing, or have set messages aside for a host."""
    aside = Delivery.objects.set_aside().values("destination")
    failing = Q(failures__gte=FAILURES_TO_WARN) | Q(cause=Cause.UNRECORDED)
    troubled = Q(stopped_at__isnull=False) | failing | Q(pk__in=aside)
    return list(destinations.filter(troubled).select_related("session", "series"))


def state_of(destination: Destination) -> str:
    """What the dashboard says of it. It says nothing of one that is "working"."""
    if destination.stopped_at:
        return "stopped"
    if destination.failures >= FAILURES_TO_WARN or destination.cause == Cause.UNRECORDED:
        return "held_up"
    aside = set(destination.deliveries.set_aside().values_list("state", flat=True))
    if Delivery.State.FAILED in aside:
        return "refused"
    return "unapproved" if aside else "working"


def counts_by_state(destination: Destination) -> dict[str, int]:
    return dict(destination.deliveries.values_list("state").annotate(Count("pk")).order_by())
