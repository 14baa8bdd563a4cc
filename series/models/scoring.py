"""What hosts add to the games' own records: points, merged names and prizes handed over.

A player of a series has no row. They are known by a key, which is their folded name.
"""

from django.conf import settings
from django.db import models
from django.utils import timezone

from series.models.nights import Season
from series.models.series import Series
from sessions_app.models import Session
from sessions_app.rules.names import FOLDED_LIMIT, NAME_LIMIT


class HostsNote(models.Model):
    series = models.ForeignKey(Series, models.CASCADE, related_name="%(class)ss")
    created_at = models.DateTimeField("when", default=timezone.now)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        abstract = True
        ordering = ["pk"]


class Adjustment(HostsNote):
    """Points added or taken, with a public reason. A mistake is withdrawn by another row."""

    # Database triggers refuse to change a row, or to delete it while its series exists.
    append_only_within = "series"

    series = models.ForeignKey(Series, models.DO_NOTHING, related_name="adjustments")
    season = models.ForeignKey(Season, models.DO_NOTHING, related_name="adjustments")
    name = models.CharField(max_length=NAME_LIMIT)
    key = models.CharField(max_length=FOLDED_LIMIT)
    points = models.IntegerField()
    reason = models.TextField()
    # Neither this row nor the one that it withdraws is in the table.
    withdraws = models.OneToOneField(
        "self", models.DO_NOTHING, null=True, blank=True, related_name="withdrawal"
    )

    def __str__(self) -> str:
        return f"{self.name} {self.points:+}"

    def came_with(self, other: "Adjustment") -> bool:
        """Whether the two were added together, as rows of one table."""
        return (self.created_at, self.reason) == (other.created_at, other.reason)


class Merge(HostsNote):
    """Two names that count as one player. A season that has ended keeps the merges that it had."""

    name = models.CharField(max_length=NAME_LIMIT)
    key = models.CharField(max_length=FOLDED_LIMIT)
    into_name = models.CharField(max_length=NAME_LIMIT)
    into_key = models.CharField(max_length=FOLDED_LIMIT)
    merged_in = models.PositiveIntegerField(help_text="The number of the season.")
    parted_in = models.PositiveIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.name} as {self.into_name}"

    def holds_in(self, season: int) -> bool:
        return self.merged_in <= season and (self.parted_in is None or season < self.parted_in)


class Handover(HostsNote):
    """A prize that reached its winner: either a night's, won in `session`, or a season's."""

    session = models.ForeignKey(
        Session, models.CASCADE, null=True, blank=True, related_name="prize_handovers"
    )
    season = models.ForeignKey(
        Season, models.CASCADE, null=True, blank=True, related_name="handovers"
    )
    name = models.CharField(max_length=NAME_LIMIT)
    key = models.CharField(max_length=FOLDED_LIMIT)
    handed_on = models.DateField()

    class Meta(HostsNote.Meta):
        verbose_name = "prize handed over"
        verbose_name_plural = "prizes handed over"
        constraints = [
            models.UniqueConstraint(fields=["session", "key"], name="one_handover_a_night"),
            models.UniqueConstraint(fields=["season", "key"], name="one_handover_a_season"),
        ]

    def __str__(self) -> str:
        return f"To {self.name} on {self.handed_on}"
