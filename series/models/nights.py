"""A series' seasons, its nights and their sessions, and the exceptions to its schedule."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from series.models.series import Series
from sessions_app.models import Session


class Season(models.Model):
    """A series always has exactly one season that has not ended."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="seasons")
    number = models.PositiveIntegerField()
    started_at = models.DateTimeField(default=timezone.now)
    # These three are set when it ends.
    ended_at = models.DateTimeField(null=True, blank=True)
    name = models.CharField(max_length=60, blank=True)
    prize = models.TextField(blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["series", "number"], name="one_season_a_number")
        ]

    def __str__(self) -> str:
        return self.name or _("Season %(number)s") % {"number": self.number}

    def get_absolute_url(self) -> str:
        return reverse("series:season", args=[self.series.code, self.number])


class Night(models.Model):
    """A session with its restarts and playoffs.

    The row outlives its sessions, so that a date whose game was deleted is not opened again.
    """

    series = models.ForeignKey(Series, models.CASCADE, related_name="nights")
    season = models.ForeignKey(Season, models.CASCADE, related_name="nights")
    day = models.DateField(
        null=True, blank=True, help_text="The day of the schedule that it stands for, if any."
    )
    friendly = models.BooleanField(default=False, help_text="A friendly gives no points.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["series", "day"], name="one_night_a_day")]

    def __str__(self) -> str:
        return f"Night {self.pk}"


class Membership(models.Model):
    """Says which night, and so which series, a session belongs to."""

    session = models.OneToOneField(Session, models.CASCADE, related_name="membership")
    night = models.ForeignKey(Night, models.CASCADE, related_name="memberships")

    def __str__(self) -> str:
        return f"Session {self.session_id} of night {self.night_id}"


class DateChange(models.Model):
    """One day of the schedule that is skipped, or moved to another time."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="date_changes")
    day = models.DateField()
    moved_to = models.DateTimeField(null=True, blank=True, help_text="Empty if it is skipped.")

    class Meta:
        ordering = ["day"]
        constraints = [models.UniqueConstraint(fields=["series", "day"], name="one_change_a_day")]

    def __str__(self) -> str:
        return f"{self.day} {'moved' if self.moved_to else 'skipped'}"
