"""What happened in a session. These rows are only ever added."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from sessions_app.models.roster import Entry, Seat
from sessions_app.models.session import Session
from sessions_app.rules.names import FOLDED_LIMIT, NAME_LIMIT


class HistoryRow(models.Model):
    """Base of every append-only table: `sessions_app.models.triggers` guards each subclass.

    A subclass must have a foreign key called `session`.
    """

    created_at = models.DateTimeField("when", default=timezone.now)
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    class Meta:
        abstract = True
        ordering = ["pk"]


class Announcement(HistoryRow):
    """One version of a session's announcement."""

    class Cause(models.TextChoices):
        """What can justify a change once registration is over (R17)."""

        TECHNICAL = "technical", gettext_lazy("A technical failure")
        FRAUD = "fraud", gettext_lazy("Fraud")
        SAFETY = "safety", gettext_lazy("Safety")
        LEGAL = "legal", gettext_lazy("A legal requirement")
        BEYOND_CONTROL = "beyond_control", gettext_lazy("Events beyond control")

    session = models.ForeignKey(Session, models.CASCADE, related_name="announcements")
    version = models.PositiveIntegerField()
    content = models.JSONField()
    cause = models.CharField(max_length=16, choices=Cause, blank=True)
    note = models.TextField(blank=True)

    class Meta(HistoryRow.Meta):
        constraints = [
            models.UniqueConstraint(fields=["session", "version"], name="one_announcement_version")
        ]

    def __str__(self) -> str:
        return f"Announcement, version {self.version}"


class Notice(HistoryRow):
    """Words from the host to every page. The latest shows; an empty one takes it down."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="notices")
    text = models.TextField(blank=True)
    tells_of_change = models.BooleanField(
        default=False, help_text="It tells of a change to the announcement."
    )

    def __str__(self) -> str:
        return self.text or "Notice taken down"


class StatusChange(HistoryRow):
    """A player taken out of play, or let back in (R13, S6)."""

    class Kind(models.TextChoices):
        DISQUALIFIED = "disqualified"
        RESIGNED = "resigned"
        REINSTATED = "reinstated"

    session = models.ForeignKey(Session, models.CASCADE, related_name="status_changes")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="status_changes")
    kind = models.CharField(max_length=12, choices=Kind)
    reason = models.TextField(blank=True, help_text="For the hosts, the admin and that player.")
    position = models.PositiveIntegerField(help_text="Calls or rounds that stood at the time.")

    class Meta(HistoryRow.Meta):
        verbose_name = "disqualification or resignation"
        verbose_name_plural = "disqualifications and resignations"

    def __str__(self) -> str:
        return f"{self.entry.name} {self.kind}"


class Substitution(HistoryRow):
    """Somebody new plays a locked entry, from a seat of their own. The latest row counts (S11)."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="substitutions")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="substitutions")
    seat = models.ForeignKey(Seat, models.PROTECT, related_name="substitutions")
    name = models.CharField(max_length=NAME_LIMIT)
    folded_name = models.CharField(max_length=FOLDED_LIMIT)
    position = models.PositiveIntegerField(help_text="Calls or rounds that stood at the time.")

    def __str__(self) -> str:
        return f"{self.name} for {self.entry.name}"


def substitute_for(entry: Entry | None) -> str | None:
    """The name of the substitute who plays this entry now, if there is one."""
    return entry.substitutions.values_list("name", flat=True).last() if entry else None


class Outcome(HistoryRow):
    """The latest row is the outcome, unless it says that play has reopened (R11, S6)."""

    class Kind(models.TextChoices):
        WINNER = "winner"
        NO_WINNER = "no_winner"
        SOLO_COMPLETE = "solo_complete"
        DRAW = "draw"
        REOPENED = "reopened"

    class Cause(models.TextChoices):
        PLAY = "play"
        UNDO = "undo"
        DISQUALIFICATION = "disqualification"
        RESIGNATION = "resignation"
        REINSTATEMENT = "reinstatement"
        DECLARATION = "declaration"

    session = models.ForeignKey(Session, models.CASCADE, related_name="outcomes")
    kind = models.CharField(max_length=16, choices=Kind)
    winner = models.ForeignKey(Entry, models.CASCADE, null=True, blank=True, related_name="+")
    cause = models.CharField(max_length=16, choices=Cause)
    rests_on = models.CharField(
        max_length=16,
        choices=Cause,
        blank=True,
        help_text="After a reinstatement: the disqualification or resignation, still standing, "
        "without which this would not be the outcome.",
    )
    position = models.PositiveIntegerField(help_text="Calls or rounds that stood at the time.")

    def __str__(self) -> str:
        winner = self.winner.name if self.winner else None
        cause = self.rests_on or self.cause
        allows_resigning = cause == self.Cause.UNDO and self.session.game.allows_resigning
        return self.explain(self.kind, winner, cause, allows_resigning, substitute_for(self.winner))

    @classmethod
    def explain(
        cls,
        kind: str,
        winner: str | None,
        cause: str,
        allows_resigning: bool,
        substitute: str | None,
    ) -> str:
        """The outcome, and what brought it about unless that was play.

        `winner` is the roster's name. The win belongs to the `substitute`, if one plays that place.
        """
        sentences = [cls.describe(kind, winner, substitute)]
        if cause == cls.Cause.DISQUALIFICATION:
            sentences.append(_("A disqualification brought this about."))
        elif cause == cls.Cause.RESIGNATION:
            sentences.append(_("A resignation brought this about."))
        elif cause == cls.Cause.UNDO and kind != cls.Kind.REOPENED:
            # An undo goes back to a game that was still going. It can only have an outcome
            # because a player has been taken out of play since.
            sentences.append(
                _("A disqualification or resignation and an undo brought this about.")
                if allows_resigning
                else _("A disqualification and an undo brought this about.")
            )
        return " ".join(sentences)

    @classmethod
    def describe(cls, kind: str, winner: str | None = None, substitute: str | None = None) -> str:
        if substitute:
            words = _("%(substitute)s wins, with the last fleet afloat, taken over from %(name)s.")
            return words % {"substitute": substitute, "name": winner}
        if winner:
            return _("%(name)s wins, with the last fleet afloat.") % {"name": winner}
        return {
            cls.Kind.NO_WINNER: _("No fleet is left, so there is no winner."),
            cls.Kind.SOLO_COMPLETE: _("The solo game is complete."),
            cls.Kind.DRAW: _("The game is a draw."),
            cls.Kind.REOPENED: _("The outcome is reversed, and play goes on."),
        }[cls.Kind(kind)]


class LogEntry(HistoryRow):
    """One event. `text` is its sentence in English, which the record carries."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="log")
    action = models.CharField(max_length=24)
    data = models.JSONField(null=True, blank=True, help_text="Empty in rows from release 1.0.0.")
    text = models.TextField()
    public = models.BooleanField(default=True)
    private_note = models.TextField(blank=True, help_text="For the hosts and the admin.")

    class Meta(HistoryRow.Meta):
        verbose_name = "audit log entry"
        verbose_name_plural = "audit log entries"

    def __str__(self) -> str:
        return self.text
