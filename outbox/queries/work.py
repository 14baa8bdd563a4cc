"""Which destinations need a worker. Every process asks this each second, so it only reads."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from common.times import latest_believable
from outbox.models import Bookmark, Delivery, Destination
from outbox.queries import reminders
from outbox.rules import timing
from series.models import SeriesLogEntry


def destinations_with_work() -> list[int]:
    """The ids of those that are free and have something to queue or send, or a time to correct."""
    if not Destination.objects.exists():
        return []
    free = Destination.objects.running().unleased()
    own = {"destination": OuterRef("pk")}
    series_news = SeriesLogEntry.objects.filter(
        series=OuterRef("series"), pk__gt=OuterRef("last_series_event"), public=True
    )
    may_send = ~Q(not_before__gt=timezone.now())
    has_work = Q(pk__in=free) & (
        Exists(Bookmark.objects.filter(**own).behind())
        | Exists(series_news)
        | (may_send & Exists(Delivery.objects.filter(**own).ready()))
    )
    busy = Destination.objects.filter(has_work | ahead_of_clock())
    bookmarks = Bookmark.objects.filter(destination__in=free)
    to_remind = {bookmark.destination_id for bookmark, _ in reminders.due(bookmarks)}
    return sorted({*busy.values_list("pk", flat=True), *to_remind})


def ahead_of_clock() -> Q:
    """Matches the destinations that have stored a time which only a wrong clock could have set."""
    now = timezone.now()
    latest = latest_believable(now)
    postponed = Delivery.objects.waiting().filter(
        destination=OuterRef("pk"), not_before__gt=latest + timing.GIVE_UP_AFTER
    )
    return (
        Q(stopped_at__gt=latest)
        | Q(failing_since__gt=latest)
        | Q(not_before__gt=latest + timing.GIVE_UP_AFTER)
        | Q(not_before__gt=latest + timing.LONGEST_PAUSE, cause="")
        | Q(Exists(postponed))
        | Q(pk__in=Delivery.objects.reminders_ahead_of_clock().values("destination"))
    )
