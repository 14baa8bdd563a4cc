"""A series (R22), and the log of what its hosts did."""

from __future__ import annotations

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from series.rules.schedule import Schedule
from sessions_app.models import Session
from sessions_app.models.hosted import Hosted, HostedQuerySet
from sessions_app.models.listing import SessionQuerySet


class SeriesQuerySet(HostedQuerySet["Series"]):
    def on_offer(self) -> SeriesQuerySet:
        """Those that anyone may find without knowing the code."""
        return self.with_active_host().filter(listed=True)


class Series(Hosted):
    """Its row is the lock that puts all changes to the series in order."""

    season_prize = models.TextField(blank=True)

    deadline_minutes = models.PositiveIntegerField(
        null=True, blank=True, help_text="How long before a game's start its registration closes."
    )

    # The schedule, which `Schedule` explains. A series without a `start_time` has none.
    start_time = models.TimeField(null=True, blank=True)
    first_day = models.DateField(null=True, blank=True)
    weekdays = models.JSONField(default=list, blank=True)
    every_weeks = models.PositiveSmallIntegerField(default=1)
    weeks_of_month = models.JSONField(default=list, blank=True)
    opening_minutes = models.PositiveIntegerField(
        null=True, blank=True, help_text="How long before its start a game opens by itself."
    )

    # Cached tables and pages are kept under this and the epoch. Every event raises it.
    revision = models.PositiveIntegerField(default=0)

    template_folder = "series"
    objects = SeriesQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        verbose_name_plural = "series"

    def get_absolute_url(self) -> str:
        return reverse("series:public", args=[self.code])

    @property
    def link_url(self) -> str:
        """The permanent link, which leads on to the game that is open or running."""
        return reverse("series:play", args=[self.code])

    @property
    def dashboard_url(self) -> str:
        return reverse("series:overview", args=[self.code])

    @property
    def qr_url(self) -> str:
        return reverse("series:qr", args=[self.code])

    @property
    def schedule(self) -> Schedule | None:
        if self.start_time is None or self.first_day is None:
            return None
        return Schedule(
            self.first_day,
            self.start_time,
            self.zone,
            tuple(self.weekdays),
            self.every_weeks,
            tuple(self.weeks_of_month),
        )

    def sessions(self) -> SessionQuerySet:
        """All its games, with their restarts and playoffs, the oldest first."""
        members = Session.objects.filter(membership__night__series=self, marked_for_deletion=False)
        return members.order_by("pk")


class SeriesLogEntry(models.Model):
    """One event of a series. Rows are only added, under the series' lock, so they are in order."""

    # Database triggers refuse to change a row, or to delete it while its series exists.
    append_only_within = "series"

    series = models.ForeignKey(Series, models.DO_NOTHING, related_name="log")
    created_at = models.DateTimeField("when", default=timezone.now)
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    action = models.CharField(max_length=24)
    data = models.JSONField()
    text = models.TextField(help_text="The event's sentence in English.")
    public = models.BooleanField(default=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = "log entry"
        verbose_name_plural = "log entries"

    def __str__(self) -> str:
        return self.text
