"""The queue of each destination, which is also its history."""

from __future__ import annotations

from django.db import models
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from common.times import latest_believable
from outbox.models.destination import Destination, LastFailure, Topic
from outbox.rules.results import Failed
from sessions_app.models import Seat, Session

_REMINDERS = (Topic.START_REMINDER, Topic.DEADLINE_REMINDER)


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def waiting(self) -> DeliveryQuerySet:
        return self.filter(state=Delivery.State.WAITING)

    def ready(self) -> DeliveryQuerySet:
        return self.waiting().exclude(not_before__gt=timezone.now())

    def failed(self) -> DeliveryQuerySet:
        return self.filter(state=Delivery.State.FAILED)

    def set_aside(self) -> DeliveryQuerySet:
        """Those that a host should see to: they were refused, or await a forum's approval."""
        return self.filter(state__in=[Delivery.State.FAILED, Delivery.State.HELD])

    def reminders_ahead_of_clock(self) -> DeliveryQuerySet:
        """Those that were sent too early, while the clock was wrong."""
        latest = latest_believable(timezone.now())
        return self.filter(action__in=_REMINDERS, finished_at__gt=latest)

    def public(self) -> DeliveryQuerySet:
        return self.filter(recipient="")

    def private(self) -> DeliveryQuerySet:
        return self.exclude(recipient="")

    def note_failure(self, failure: Failed) -> None:
        self.update(cause=failure.cause.value, status=failure.status, reason=failure.reason)

    def forget_failure(self) -> None:
        self.update(cause="", status=None, reason="")

    def finish(self, state: Delivery.State) -> None:
        """Their words are erased, since they are not needed again and may hold a private link."""
        self.update(state=state, finished_at=timezone.now(), text="", picture=None)

    def drop(self) -> None:
        """Those that have been sent stay as they are."""
        (self.waiting() | self.set_aside()).finish(Delivery.State.DROPPED)


class Delivery(LastFailure):
    """One message, or one part of a long one. Its text and picture are erased once it is sent."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("a message", "Waiting")
        SENT = "sent", pgettext_lazy("a message", "Sent")
        HELD = "held", pgettext_lazy("a message", "Awaits approval")
        FAILED = "failed", pgettext_lazy("a message", "Refused")
        DROPPED = "dropped", pgettext_lazy("a message", "Dropped")

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="deliveries")
    session = models.ForeignKey(Session, models.CASCADE, null=True, blank=True, related_name="+")
    event_id = models.CharField(max_length=64)
    part = models.PositiveSmallIntegerField(default=1)
    parts = models.PositiveSmallIntegerField(default=1)
    action = models.CharField(max_length=24)
    summary = models.TextField(help_text="What the hosts' list says of it.")
    created_at = models.DateTimeField(default=timezone.now)

    text = models.TextField(blank=True, help_text="In the service's markup, or a webhook's JSON.")
    picture = models.BinaryField(null=True, blank=True)
    picture_label = models.CharField(max_length=100, blank=True)
    picture_address = models.TextField(blank=True, help_text="On the forum, once it is uploaded.")

    # Only a private message has these.
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, blank=True, related_name="+")
    recipient = models.CharField("forum name", max_length=60, blank=True)
    title = models.CharField(max_length=255, blank=True)
    not_before = models.DateTimeField(null=True, blank=True)

    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    finished_at = models.DateTimeField(null=True, blank=True)
    remote_id = models.CharField(
        max_length=32, blank=True, help_text="The service's id of the post."
    )

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["destination", "state"], name="deliveries_by_state"),
            models.Index(fields=["action", "finished_at"], name="deliveries_by_time"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["destination", "event_id", "part"], name="one_delivery_an_event"
            )
        ]

    def __str__(self) -> str:
        return self.summary

    @property
    def is_reminder(self) -> bool:
        return self.action in _REMINDERS

    @property
    def is_picture_refused(self) -> bool:
        return bool(self.cause) and self.state != self.State.FAILED
