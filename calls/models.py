"""The radio game's record. Every table here but the aims is append-only."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from sessions_app.models import Entry, HistoryRow, Session


class Move(HistoryRow):
    """A call or the undoing of one.

    It matters whether a disqualification came before or after a move. Their times cannot settle
    that, because a clock can be set back, so a move stores how many status changes came before it.
    """

    move = models.PositiveIntegerField(help_text="Its place among all calls and reversals.")
    status_changes = models.PositiveIntegerField(
        "status changes before it", help_text="Disqualifications and reinstatements."
    )

    class Meta(HistoryRow.Meta):
        abstract = True


class Call(Move):
    """It stands in the official history unless it has a reversal (R6)."""

    class Source(models.TextChoices):
        CHOSEN = "chosen", _("chosen")
        RECOMMENDED = "recommended", _("recommended")
        RANDOM = "random", _("drawn at random")
        FIRED = "fired", _("fired")

    session = models.ForeignKey(Session, models.CASCADE, related_name="calls")
    number = models.PositiveSmallIntegerField(help_text="Its place in the official history.")
    coordinate = models.CharField(max_length=3)
    source = models.CharField(max_length=12, choices=Source)
    credited = models.JSONField(
        default=list,
        blank=True,
        help_text="Of a fired call: the ids of the entries that aimed at it, the gunner first.",
    )

    class Meta(HistoryRow.Meta):
        constraints = [models.UniqueConstraint(fields=["session", "move"], name="one_call_a_move")]

    def __str__(self) -> str:
        return f"Call {self.number}, {self.coordinate}"


class Reversal(Move):
    """An undo (R12)."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="reversals")
    call = models.OneToOneField(Call, models.CASCADE, related_name="reversal")

    def __str__(self) -> str:
        return f"{self.call}, undone"


class Aim(models.Model):
    """Where a player would fire (R23). It is theirs alone, so the admin has no page for it.

    The row outlasts its cell, so that a late copy of an old request is still known to be old.
    """

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="+")
    session = models.ForeignKey(Session, models.CASCADE, related_name="aims")
    cell = models.CharField(max_length=3, blank=True)
    order = models.PositiveBigIntegerField(help_text="It rises with each of the player's requests.")

    def __str__(self) -> str:
        return f"Aim of {self.entry}"


class Claim(HistoryRow):
    """A player pressed "I'm sunk". It waits until an Elimination or an AfloatCheck answers it."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="claims")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="claims")
    after_move = models.PositiveIntegerField(help_text="The latest call or reversal at the time.")
    history_length = models.PositiveSmallIntegerField("calls standing")

    def __str__(self) -> str:
        return f"Claim of {self.entry}"


class AfloatCheck(HistoryRow):
    """A host checked a fleet, and it was still afloat (R10)."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="afloat_checks")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="afloat_checks")
    claim = models.OneToOneField(
        Claim, models.CASCADE, null=True, blank=True, related_name="afloat_check"
    )
    after_move = models.PositiveIntegerField(help_text="The latest call or reversal at the time.")
    history_length = models.PositiveSmallIntegerField("calls standing")

    def __str__(self) -> str:
        return f"{self.entry}, checked: still afloat"


class EliminationQuerySet(models.QuerySet["Elimination"]):
    def in_force(self) -> "EliminationQuerySet":
        return self.filter(call__reversal=None)


class Elimination(HistoryRow):
    """A verified elimination (R10). `by` is the verifier.

    Undo takes the latest call first, so this turns untrue exactly when its own call is reversed:
    that call's reversal is this record's too. Calling the cell again makes a new Call, so a
    reversed record never revives.
    """

    session = models.ForeignKey(Session, models.CASCADE, related_name="eliminations")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="eliminations")
    call = models.ForeignKey(
        Call, models.CASCADE, related_name="eliminations", verbose_name="sunk by"
    )
    claim = models.OneToOneField(
        Claim, models.CASCADE, null=True, blank=True, related_name="elimination"
    )
    after_move = models.PositiveIntegerField(help_text="The latest call or reversal at the time.")
    history_length = models.PositiveSmallIntegerField(
        "calls standing", help_text="When it was verified."
    )

    objects = EliminationQuerySet.as_manager()

    class Meta(HistoryRow.Meta):
        constraints = [models.UniqueConstraint(fields=["entry", "call"], name="verified_once")]

    def __str__(self) -> str:
        return f"Elimination of {self.entry}"


class Disclosure(HistoryRow):
    """After the close, a player whose fleet was never sunk chose to show it (R15)."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="disclosures")
    entry = models.OneToOneField(Entry, models.CASCADE, related_name="disclosure")

    def __str__(self) -> str:
        return f"Disclosure by {self.entry}"


class UnverifiedFleet(Entry):
    """Gives the admin a list of its own. Being sunk is never stored, so the list works it out."""

    class Meta:
        proxy = True
        verbose_name = "unverified sunk fleet"
