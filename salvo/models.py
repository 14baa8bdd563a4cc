"""What a game of Salvo stores. The ocean and every result are rebuilt from these and the key."""

from collections.abc import Iterable
from itertools import product, starmap

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from fleets.coordinates import Coordinate
from salvo.rules.departures import Playing
from salvo.rules.options import MAX_PLAYERS, setup_for
from sessions_app.models import Entry, HistoryRow, Session

_SIDE = setup_for(MAX_PLAYERS).size
# A replay reads thousands of stored shots, and none needs the parser for what people type.
_CELLS = {str(cell): cell for cell in starmap(Coordinate, product(range(_SIDE), repeat=2))}


def write_cells(cells: Iterable[Coordinate]) -> str:
    """Shots as they are stored."""
    return " ".join(map(str, cells))


class Round(models.Model):
    """A round's timetable. It alone can change; all that decides the game is in history rows."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    shots = models.PositiveSmallIntegerField("shots each")
    next_shots = models.PositiveSmallIntegerField("shots planned for the next round")
    deadline = models.DateTimeField()
    unextended_deadline = models.DateTimeField(
        null=True, blank=True, help_text="What the deadline was before a host extended it."
    )
    is_open = models.BooleanField(
        default=True, help_text="Its turn has come, it was never published, and play goes on."
    )
    grace_given = models.BooleanField("extended after an outage", default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["session", "number"], name="one_round_a_number"),
            models.UniqueConstraint(
                fields=["session"], condition=models.Q(is_open=True), name="one_open_round"
            ),
        ]

    def __str__(self) -> str:
        return f"Round {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("salvo:round", args=[self.session.code, self.number])


class ShotsRow(HistoryRow):
    shots = models.CharField(max_length=100, help_text="In order, with spaces between.")

    class Meta(HistoryRow.Meta):
        abstract = True

    @property
    def cells(self) -> tuple[Coordinate, ...]:
        return tuple(_CELLS[shot] for shot in self.shots.split())


class Orders(ShotsRow):
    """One saving of a player's shots. The last one for a round counts (S4).

    A row with no shots leaves the player with no orders.
    """

    class Source(models.TextChoices):
        PLAYER = "player", _("sent by the player")
        MODERATOR = "moderator", _("entered by the moderator")
        CORRECTION = "correction", _("corrected by the moderator")
        COMPUTER = "computer", _("chosen by the computer")
        AHEAD = "ahead", _("left ahead")
        # This row has no shots. It also ends the run of missed deadlines (S11).
        SUBSTITUTION = "substitution", _("dropped for a substitute")

    session = models.ForeignKey(Session, models.CASCADE, related_name="orders")
    round = models.ForeignKey(Round, models.CASCADE, related_name="orders")
    attempt = models.PositiveIntegerField(help_text="The first publication that they count for.")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="orders")
    source = models.CharField(max_length=12, choices=Source)
    is_withdrawal = models.BooleanField(
        default=False, help_text="A host took back an entry, and these are the shots from before."
    )

    class Meta(ShotsRow.Meta):
        verbose_name = verbose_name_plural = "orders"

    def __str__(self) -> str:
        return f"Orders of {self.entry.name} for round {self.round.number}"

    @property
    def is_from_host(self) -> bool:
        return self.source in (self.Source.MODERATOR, self.Source.CORRECTION)


class OrdersAhead(ShotsRow):
    """Shots left for a later round (S11). The last row counts, even one with no shots."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="orders_ahead")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="orders_ahead")
    round_number = models.PositiveIntegerField("round")

    class Meta(ShotsRow.Meta):
        verbose_name = verbose_name_plural = "orders ahead"

    def __str__(self) -> str:
        return f"Orders of {self.entry.name} ahead of round {self.round_number}"


class Move(HistoryRow):
    """A round published or undone, or a draw declared.

    A replay must know which resignations, disqualifications and reinstatements came before each
    move. Their times cannot say, since a server's clock can be set back. So a move stores how many
    of them there had been.
    """

    status_changes = models.PositiveIntegerField(
        "status changes before it", help_text="Resignations, disqualifications and reinstatements."
    )

    class Meta(HistoryRow.Meta):
        abstract = True


class Publication(Move):
    """A round resolved and made public, by a host or, without one, by the clock."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="publications")
    round = models.ForeignKey(Round, models.CASCADE, related_name="publications")
    attempt = models.PositiveIntegerField(help_text="1, unless the round was undone before.")
    shots = models.PositiveSmallIntegerField("shots each")
    keeps_departures = models.BooleanField(
        default=False, help_text="It was published again, with the players that it had before."
    )
    announces_sinkings = models.BooleanField(default=False)

    class Meta(Move.Meta):
        verbose_name = "published round"
        constraints = [
            models.UniqueConstraint(fields=["round", "attempt"], name="one_publication_an_attempt")
        ]

    def __str__(self) -> str:
        return f"{self.round}" + (f", attempt {self.attempt}" if self.attempt > 1 else "")

    @property
    def stands(self) -> bool:
        return not hasattr(self, "retraction")

    @property
    def playing(self) -> Playing:
        undone_after = None if self.stands else self.retraction.status_changes
        return Playing(self.round.number, self.status_changes, undone_after, self.keeps_departures)


class Retraction(Move):
    """A published round undone (S10)."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="retractions")
    publication = models.OneToOneField(Publication, models.CASCADE, related_name="retraction")
    reason = models.TextField()

    class Meta(Move.Meta):
        verbose_name = "undone round"

    def __str__(self) -> str:
        return f"{self.publication} undone"


class DeclaredDraw(Move):
    """A draw among the survivors (S6). It falls if the round that it follows is undone."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="declared_draws")
    publication = models.OneToOneField(Publication, models.CASCADE, related_name="declared_draw")

    def __str__(self) -> str:
        return f"Draw declared after round {self.publication.round.number}"


class Elimination(HistoryRow):
    """A player whose last ship sank. It stands as long as its publication does."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="salvo_eliminations")
    publication = models.ForeignKey(Publication, models.CASCADE, related_name="eliminations")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    wave = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Only in a round played one shot at a time."
    )

    class Meta(HistoryRow.Meta):
        constraints = [
            models.UniqueConstraint(fields=["publication", "entry"], name="eliminated_once_a_round")
        ]

    def __str__(self) -> str:
        return f"{self.entry.name} eliminated in round {self.publication.round.number}"
