"""Where messages go, how far each destination has read in each game's log, and its queue."""

from __future__ import annotations

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from common.addresses import is_this_computer_only
from common.times import latest_believable
from outbox.rules.addresses import end_of_secret, ends_of_address
from outbox.rules.results import Failed
from outbox.rules.timing import LEASE
from series.models import Series
from sessions_app.models import LogEntry, Seat, Session

Owner = Session | Series

REASON_LIMIT = 160
# The kind of destination that no host adds, and the action of its deliveries.
PUSH = "push"
# The actions of reminders, which are also their topics and the fields of `Bookmark` for them.
_REMINDERS = ("start_reminder", "deadline_reminder")


class LastFailure(models.Model):
    """What went wrong most recently. All three fields are empty if nothing did."""

    cause = models.CharField(max_length=24, blank=True, help_text="A `rules.results.Cause`.")
    status = models.PositiveSmallIntegerField("HTTP status", null=True, blank=True)
    reason = models.CharField(max_length=REASON_LIMIT, blank=True, help_text="The service's words.")

    class Meta:
        abstract = True

    def note_failure(self, failure: Failed) -> None:
        self.cause, self.status, self.reason = failure.cause.value, failure.status, failure.reason


class DestinationQuerySet(models.QuerySet["Destination"]):
    def of_hosts(self) -> DestinationQuerySet:
        return self.exclude(kind=PUSH)

    def running(self) -> DestinationQuerySet:
        return self.filter(stopped_at=None)

    def unleased(self) -> DestinationQuerySet:
        # A lease that ends far ahead was taken while the clock was wrong, and counts for nothing.
        now = timezone.now()
        return self.exclude(leased_until__gt=now, leased_until__lt=now + 2 * LEASE)

    def hearing(self, owner: Owner) -> DestinationQuerySet:
        """A series' own, or a session's own and those of its series."""
        if isinstance(owner, Series):
            return self.filter(series=owner)
        its_series = Series.objects.filter(nights__memberships__session=owner)
        return self.filter(models.Q(session=owner) | models.Q(series__in=its_series))


class Destination(LastFailure):
    """It belongs to a series or to a session. A session hands it on to its successor.

    One of the kind `PUSH` belongs to the site. It is one of the lanes to a browser's push service,
    and carries the notifications of many subscriptions.
    """

    class Kind(models.TextChoices):
        """Those that a host can add."""

        DISCORD = "discord", "Discord"
        DISCOURSE = "discourse", "Discourse"
        WEBHOOK = "webhook", _("Webhook")

    session = models.ForeignKey(
        Session, models.CASCADE, null=True, blank=True, related_name="destinations"
    )
    series = models.ForeignKey(
        Series, models.CASCADE, null=True, blank=True, related_name="destinations"
    )
    kind = models.CharField(max_length=12, choices=[*Kind.choices, (PUSH, "Web Push")])
    lane = models.CharField(max_length=300, null=True, blank=True, unique=True)
    topics = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    set_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The host who gave its present address.",
    )
    site_url = models.TextField(
        help_text="Where that host reached this site. Links fall back on it."
    )

    # Secrets.
    url = models.TextField()
    api_key = models.TextField(blank=True)
    api_username = models.CharField(max_length=60, blank=True)
    signing_secret = models.CharField(max_length=64, blank=True)
    secret_made_at = models.DateTimeField(null=True, blank=True)
    secret_made_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    last_series_event = models.PositiveBigIntegerField(default=0)
    last_table = models.CharField(
        max_length=64, blank=True, help_text="A digest of the last table that it was sent."
    )

    # The lease, which keeps two workers from sending to it at once.
    leased_to = models.CharField(max_length=32, blank=True)
    leased_until = models.DateTimeField(null=True, blank=True)

    not_before = models.DateTimeField("next request", null=True, blank=True)
    failures = models.PositiveIntegerField("failures in a row", default=0)
    refusals = models.PositiveIntegerField("messages refused in a row", default=0)
    failing_since = models.DateTimeField(null=True, blank=True)
    stopped_at = models.DateTimeField(null=True, blank=True)

    objects = DestinationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(session__isnull=True, series__isnull=False)
                | models.Q(session__isnull=False, series__isnull=True)
                | models.Q(session__isnull=True, series__isnull=True, kind=PUSH),
                name="destination_has_one_owner",
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} ({self.shown_url})"

    def get_absolute_url(self) -> str:
        return f"{self.list_url(self.owner)}{self.pk}/"

    @staticmethod
    def list_url(owner: Owner) -> str:
        return f"{owner.dashboard_url}destinations/"

    @property
    def owner(self) -> Owner:
        owner = self.session or self.series
        assert owner is not None
        return owner

    @property
    def access(self) -> dict[str, str]:
        """The columns that it takes to post there."""
        return {"url": self.url, "api_key": self.api_key, "api_username": self.api_username}

    @property
    def shown_url(self) -> str:
        return ends_of_address(self.url)

    @property
    def shown_key(self) -> str:
        return end_of_secret(self.api_key or self.signing_secret)

    def forget_failures(self) -> None:
        """It is running again, and may be sent to at once. The caller saves it."""
        self.cause, self.status, self.reason = "", None, ""
        self.failures = self.refusals = 0
        self.failing_since = self.not_before = self.stopped_at = None

    @property
    def origin(self) -> str:
        return (settings.PUBLIC_URL or self.site_url).rstrip("/")

    @property
    def takes_links(self) -> bool:
        """A link to localhost would lead each reader to their own computer."""
        return not is_this_computer_only(self.origin)

    def link(self, path: str) -> str:
        """The full address of one of this site's pages, for a message."""
        return self.origin + path


class BookmarkQuerySet(models.QuerySet["Bookmark"]):
    def behind(self) -> BookmarkQuerySet:
        """Those whose game has something public that the destination has not heard."""
        later = LogEntry.objects.filter(
            session=models.OuterRef("session"), pk__gt=models.OuterRef("last_event"), public=True
        )
        behind = models.Exists(later) | models.Q(needs_introduction=True)
        return self.filter(behind, session__marked_for_deletion=False)


class Bookmark(models.Model):
    """How far a destination has read in one game's log.

    Each game has its own, because only within one game are events stored in the order of their ids.
    """

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="bookmarks")
    session = models.ForeignKey(Session, models.CASCADE, related_name="+")
    last_event = models.PositiveBigIntegerField(default=0)
    needs_introduction = models.BooleanField(
        default=False,
        help_text="The game began before the destination, which has yet to hear of it.",
    )
    # The ids of the latest reminders. A time that has moved gives another id, so another reminder.
    start_reminder = models.CharField(max_length=64, blank=True)
    deadline_reminder = models.CharField(max_length=64, blank=True)

    objects = BookmarkQuerySet.as_manager()

    class Meta:
        ordering = ["session_id"]
        constraints = [
            models.UniqueConstraint(fields=["destination", "session"], name="one_bookmark_a_game")
        ]

    def __str__(self) -> str:
        return f"Destination {self.destination_id} in session {self.session_id}"


class PushKey(models.Model):
    """The site's one key for signing notifications. It is here so that backups have it."""

    private_pem = models.TextField()

    def __str__(self) -> str:
        return "The key that signs notifications"


class Subscription(models.Model):
    """A device's wish for notifications, about whichever seats it holds."""

    device = models.CharField(max_length=64, unique=True)
    destination = models.ForeignKey(Destination, models.CASCADE, related_name="subscriptions")
    language = models.CharField(max_length=8)
    time_zone = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    # Secrets, under the names that browsers give them.
    endpoint = models.CharField(max_length=2000, unique=True)
    p256dh = models.BinaryField(max_length=65)
    auth = models.BinaryField(max_length=16)

    def __str__(self) -> str:
        return f"Subscription {self.pk}"


class QueuedNotification(models.Model):
    """Shows that a notification has been queued for everybody whom it concerns."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="+")
    event_id = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.event_id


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

    # Only a notification has these. It has no text, since it is worded when it is sent.
    subscription = models.ForeignKey(
        Subscription, models.CASCADE, null=True, blank=True, related_name="+"
    )
    failures = models.PositiveIntegerField(default=0)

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
