"""How a session stands, and the queries that lists of sessions share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from django.apps import apps
from django.db import models
from django.db.models import Case, Count, OuterRef, Q, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy, pgettext_lazy

from sessions_app.models.hosted import HostedQuerySet

if TYPE_CHECKING:
    from accounts.models import User
    from sessions_app.models.session import Session  # noqa: F401


class Stage(models.TextChoices):
    REGISTRATION = "registration", gettext_lazy("Before the lock")
    PLAYING = "playing", gettext_lazy("In play")
    PAUSED = "paused", pgettext_lazy("a game", "Stopped")
    FINISHED = "finished", pgettext_lazy("a game", "Finished")
    CLOSED = "closed", pgettext_lazy("a game", "Closed")


class Status(models.TextChoices):
    """How a session stands, in the words of a list of games."""

    OPEN = "open", gettext_lazy("Open to join")
    FULL = "full", pgettext_lazy("a game", "Full")
    NOT_OPEN = "not_open", gettext_lazy("Registration closed")
    UNDER_WAY = "under_way", gettext_lazy("Under way")
    FINISHED = "finished", pgettext_lazy("a game", "Finished")
    CANCELLED = "cancelled", pgettext_lazy("a game", "Cancelled")
    RESTARTED = "restarted", pgettext_lazy("a game", "Restarted")


class SessionQuerySet(HostedQuerySet["Session"]):
    def hosted_by(self, user: User) -> SessionQuerySet:
        return super().hosted_by(user).filter(marked_for_deletion=False)

    def on_offer(self) -> SessionQuerySet:
        """Those that anyone may find without knowing the code, with their `status`."""
        hosted = self.with_active_host()
        return hosted.filter(listed=True, practice=False, closed_at=None).with_status()

    def tryouts(self) -> SessionQuerySet:
        return self.filter(organizer=None, marked_for_deletion=False)

    def with_status(self) -> SessionQuerySet:
        """Adds `stage_now` and `roster_size`, so that a list needs no query for each row."""
        # These two models depend on this module, so they are looked up by name.
        outcomes, entries = (
            apps.get_model("sessions_app", name).objects.filter(session=OuterRef("pk"))
            for name in ("Outcome", "Entry")
        )
        latest_outcome = Subquery(outcomes.order_by("-pk").values("kind")[:1])
        sizes = entries.order_by().values("session").annotate(size=Count("pk")).values("size")
        return self.alias(latest_outcome=Coalesce(latest_outcome, Value("reopened"))).annotate(
            roster_size=Coalesce(Subquery(sizes), 0),
            stage_now=Case(
                When(closed_at__isnull=False, then=Value(Stage.CLOSED)),
                When(locked_at=None, then=Value(Stage.REGISTRATION)),
                When(~Q(latest_outcome="reopened"), then=Value(Stage.FINISHED)),
                When(paused_at__isnull=False, then=Value(Stage.PAUSED)),
                default=Value(Stage.PLAYING),
            ),
        )
