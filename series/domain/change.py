"""Locking and logging for every change to a series.

A change that also touches a session locks the series first and the session second.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from series.models import Season, Series
from sessions_app.domain.events import Event, add_to_log


@contextmanager
def changing_series(series: Series) -> Iterator[Series]:
    """Lock the series' row and yield a fresh copy, which is saved at the end."""
    with transaction.atomic():
        # A rematch adds a night while it holds its session. On PostgreSQL, `no_key` lets that
        # row refer to the series without waiting for this lock, which could deadlock.
        fresh = Series.objects.select_for_update(no_key=True).filter(pk=series.pk).first()
        if fresh is None:
            raise Refused(_("This series has been deleted."))
        yield fresh
        fresh.save()


def emit_in_series(series: Series, event: Event, by: User | None) -> None:
    """Add the event to the series' log, and outdate its cached table and pages."""
    add_to_log(series, event, by)
    series.revision += 1


def current_season(series: Series) -> Season:
    """It stays the present one until the transaction ends.

    A rematch adds a night without the series' lock, and must not add it to a season that is ending.
    """
    list(series.seasons.select_for_update(no_key=True).filter(ended_at=None))
    return series.seasons.latest("number")
