"""Public pages are kept until their session's next event. These changes outdate them too."""

from collections.abc import Collection
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from sessions_app.models import Community, Session


def outdate_pages(sessions: QuerySet[Session]) -> None:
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
