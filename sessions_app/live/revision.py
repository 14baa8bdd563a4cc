"""A session's two counters, from which pages know that they are out of date.

`revision` rises when the feed changes, which wakes every phone. `dashboard_revision` rises at every
event, a join or a claim too, which wakes the dashboards and outdates the shared pages.
"""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import connection
from django.db.models import F, QuerySet
from django.db.models.signals import post_save
from django.dispatch import Signal, receiver

from accounts.models import User
from sessions_app.models import Community, Session

_CHANGES_IN_FEED = 16

# Sent after the commit of a change that phones must hear of, with `code` and `revision`.
revision_raised = Signal()


def raise_revision(session: Session, entries: Iterable[int], *, everyone: bool) -> None:
    """Tell all pages that the public state changed, and whose private state did too."""
    assert session.counters_after_change
    session.revision = session.counters_after_change[0]
    changed = [*session.changed_entries, *([session.revision, entry] for entry in entries)]
    dropped, session.changed_entries = changed[:-_CHANGES_IN_FEED], changed[-_CHANGES_IN_FEED:]
    if everyone:
        session.all_changed_at, session.changed_entries = session.revision, []
    elif dropped:
        session.all_changed_at = dropped[-1][0]


def revisions_of(codes: Collection[str]) -> dict[str, int]:
    """In SQL, since the server asks twenty times a second while it holds a poll."""
    if not codes:
        return {}
    sql = "SELECT code, revision FROM sessions_app_session WHERE code IN ({})"
    with connection.cursor() as cursor:
        cursor.execute(sql.format(", ".join(["%s"] * len(codes))), list(codes))
        return dict(cursor.fetchall())


def outdate_pages(sessions: QuerySet[Session]) -> None:
    """For a change that shows on their pages, though it is no event of theirs."""
    sessions.update(dashboard_revision=F("dashboard_revision") + 1)


@receiver(post_save, sender=Community)
def _after_new_footer(**kwargs: Any) -> None:
    outdate_pages(Session.objects.all())


@receiver(post_save, sender=User)
def _after_new_host_name(
    created: bool, update_fields: Collection[str] | None, **kwargs: Any
) -> None:
    if not created and (update_fields is None or "display_name" in update_fields):
        outdate_pages(Session.objects.all())
