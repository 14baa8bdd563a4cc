"""A series (R22): its seasons and nights, its hosts' notes, its final tables and its log.

A player of a series has no row. They are known by a key, which is their folded name.
"""

from __future__ import annotations

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from series.rules.points import USUAL_SCALE
from series.rules.schedule import Schedule
from sessions_app.models import Session
from sessions_app.models.hosted import Hosted, HostedQuerySet
from sessions_app.models.listing import SessionQuerySet
from sessions_app.rules.names import FOLDED_LIMIT, NAME_LIMIT

# What stands for a name that the admin has blanked. It reads the same in every language.
BLANK_NAME = "—"


class SeriesQuerySet(HostedQuerySet["Series"]):
    def on_offer(self) -> SeriesQuerySet:
        """Those that anyone may find without knowing the code."""
        return self.with_active_host().filter(listed=True)


class Series(Hosted):
    """Its row is the lock that puts all changes to the series in order."""

    organizer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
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

    # Database triggers refuse to delete a row while its series exists, or to change it. Only its
    # words can change, and only straight after the entry which says that a name was removed.
    append_only_within = "series"
    blankable = ("data", "text")
    blankable_if = """(
        SELECT action FROM series_serieslogentry
        WHERE series_id = OLD.series_id ORDER BY id DESC LIMIT 1
    ) = 'series_blanked'"""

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


def usual_scale() -> list[int]:
    return list(USUAL_SCALE)


class Season(models.Model):
    """A series always has exactly one season that has not ended."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="seasons")
    number = models.PositiveIntegerField()
    started_at = models.DateTimeField(default=timezone.now)
    scale = models.JSONField(default=usual_scale, help_text="The points for each place, in order.")
    best_nights = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="How many of a player's nights give points. Empty for all."
    )
    countback = models.BooleanField(
        default=True, help_text="Whether places break a tie on points and wins. Not before 2.0."
    )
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


class HostsNote(models.Model):
    series = models.ForeignKey(Series, models.CASCADE, related_name="%(class)ss")
    created_at = models.DateTimeField("when", default=timezone.now)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        abstract = True
        ordering = ["pk"]


class Adjustment(HostsNote):
    """Points added or taken, with a public reason. A mistake is withdrawn by another row."""

    # Database triggers refuse any change but blanking these two, and any deletion while the
    # series exists.
    append_only_within = "series"
    blankable = ("key", "name")
    blankable_if = "NEW.key = '' AND NEW.name = ''"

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

    def came_with(self, other: Adjustment) -> bool:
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


class FinalNight(models.Model):
    """A night that counted in an ended season. It names its game, even after that is deleted."""

    # Database triggers refuse to change a row, or to delete it while its series exists.
    append_only_within = "series"

    series = models.ForeignKey(Series, models.DO_NOTHING, related_name="final_nights")
    season = models.ForeignKey(Season, models.DO_NOTHING, related_name="final_nights")
    night = models.OneToOneField(Night, models.DO_NOTHING, related_name="+")
    date = models.DateTimeField()
    code = models.CharField(max_length=12)
    players = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]  # The order of play.

    def __str__(self) -> str:
        return f"Game {self.code}"


class FinalRow(models.Model):
    """One player's row of an ended season, which no later change to a game can reach.

    The season's champions are the rows in place 1.
    """

    # Database triggers refuse any change but blanking these two, and any deletion while the
    # series exists.
    append_only_within = "series"
    blankable = ("key", "name")
    blankable_if = "NEW.key = '' AND NEW.name = ''"

    series = models.ForeignKey(Series, models.DO_NOTHING, related_name="final_rows")
    season = models.ForeignKey(Season, models.DO_NOTHING, related_name="final_rows")
    key = models.TextField(blank=True)
    name = models.CharField(max_length=NAME_LIMIT, blank=True)
    place = models.PositiveIntegerField()
    points = models.IntegerField()
    played = models.PositiveIntegerField()
    wins = models.PositiveIntegerField()
    scores = models.JSONField(help_text="For each night played: its id, place, points and win.")
    countback = models.JSONField(
        default=list, blank=True, help_text="The places that parted it from a level row."
    )

    class Meta:
        ordering = ["pk"]  # The order of the table.
        verbose_name = "row of an ended season"
        verbose_name_plural = "rows of ended seasons"

    def __str__(self) -> str:
        return self.name or BLANK_NAME

    @property
    def player_key(self) -> str:
        return self.key_of(self.pk, self.key)

    @staticmethod
    def key_of(pk: int, key: str) -> str:
        """A key spells out the name, so a blanked row has one that no name folds to."""
        return key or f"~{pk}"
