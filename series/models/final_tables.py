"""The table of a season that has ended. It is stored, so no later change to a game can reach it."""

from django.db import models

from series.models.nights import Night, Season
from series.models.series import Series
from sessions_app.rules.names import NAME_LIMIT

# What stands for a name that the admin has blanked. It reads the same in every language.
BLANK_NAME = "—"


class FinalNight(models.Model):
    """A night that counted. It says which game that was, even after the game is deleted."""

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
    """One player's row. The season's champions are the rows in place 1."""

    # Database triggers refuse any change but blanking these two, and any deletion while the
    # series exists.
    append_only_within = "series"
    blankable = ("key", "name")

    series = models.ForeignKey(Series, models.DO_NOTHING, related_name="final_rows")
    season = models.ForeignKey(Season, models.DO_NOTHING, related_name="final_rows")
    key = models.TextField(blank=True)
    name = models.CharField(max_length=NAME_LIMIT, blank=True)
    place = models.PositiveIntegerField()
    points = models.IntegerField()
    played = models.PositiveIntegerField()
    wins = models.PositiveIntegerField()
    scores = models.JSONField(help_text="For each night played: its id, place, points and win.")

    class Meta:
        ordering = ["pk"]  # The order of the table.
        verbose_name = "row of an ended season"
        verbose_name_plural = "rows of ended seasons"

    def __str__(self) -> str:
        return self.name or BLANK_NAME

    @property
    def player_key(self) -> str:
        """A key spells out the name, so a blanked row has one that no name folds to."""
        return self.key or f"~{self.pk}"
