"""Which destinations need a worker. Every process asks this each second, so it only reads."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from outbox.models import Bookmark, Delivery, Destination
from outbox.queries import reminders
from series.models import SeriesLogEntry


def destinations_with_work() -> list[int]:
    """The ids of those that no worker has leased, and that have something to queue or send."""
    if not Destination.objects.exists():
        return []
    free = Destination.objects.running().unleased()
    own = {"destination": OuterRef("pk")}
    series_news = SeriesLogEntry.objects.filter(
        series=OuterRef("series"), pk__gt=OuterRef("last_series_event"), public=True
    )
    may_send = ~Q(not_before__gt=timezone.now())
    busy = free.filter(
        Exists(Bookmark.objects.filter(**own).behind())
        | Exists(series_news)
        | (may_send & Exists(Delivery.objects.filter(**own).ready()))
    )
    bookmarks = Bookmark.objects.filter(destination__in=free)
    to_remind = {bookmark.destination_id for bookmark, _ in reminders.due(bookmarks)}
    return sorted({*busy.values_list("pk", flat=True), *to_remind})
