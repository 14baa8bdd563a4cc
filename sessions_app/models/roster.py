"""Players. A seat is a person's way in, and lasts from game to game; an entry is their line on
one roster. A device *holds* a seat while it is signed in to it.
"""

import secrets
from collections.abc import Sequence

from django.db import models
from django.utils import timezone

from sessions_app import codes
from sessions_app.models.session import Session
from sessions_app.rules.names import FOLDED_LIMIT, NAME_LIMIT


def new_link_token() -> str:
    return secrets.token_hex(16)


class Seat(models.Model):
    rejoin_code = models.CharField(
        max_length=codes.REJOIN_CODE_LENGTH, unique=True, default=codes.new_rejoin_code
    )

    def __str__(self) -> str:
        return f"Seat {self.pk}"

    @property
    def grouped_rejoin_code(self) -> str:
        code = self.rejoin_code
        return "-".join(code[start : start + 4] for start in range(0, len(code), 4))


class Entry(models.Model):
    """Triggers keep it from changing once its session is locked."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="entries")
    seat = models.ForeignKey(Seat, models.PROTECT, related_name="entries")
    name = models.CharField(max_length=NAME_LIMIT)
    folded_name = models.CharField(max_length=FOLDED_LIMIT)
    twin = models.PositiveSmallIntegerField(
        default=0,
        help_text="Above 0 only where release 1.0.0 let in names that now fold alike, such as "
        "W0XYZ and WOXYZ. It numbers them, so that both stand.",
    )
    seed = models.PositiveSmallIntegerField("Fleet Seed", null=True, blank=True)
    added_by_organizer = models.BooleanField(default=False)
    computer = models.BooleanField(default=False)
    paper = models.BooleanField("paper seat", default=False)
    joined_at = models.DateTimeField(default=timezone.now)
    opened_board = models.BooleanField(default=False)
    # What registering accepted, at `joined_at` (R3).
    game_rules_version = models.PositiveIntegerField()
    community_rules_version = models.PositiveIntegerField()
    announcement_version = models.PositiveIntegerField()

    # These are not columns. `domain.lookups.entries_on_device` fills them in for one device, and
    # where a substitute plays the entry it also puts the substitute's seat in `seat`.
    played_by = ""  # The substitute's name.
    device_count = 0  # How many devices hold the seat.
    just_rejoined = False  # See `Hold.just_rejoined`.
    others_on_device: Sequence["Entry"] = ()

    class Meta:
        ordering = ["pk"]
        verbose_name = "roster entry"
        verbose_name_plural = "roster entries"
        constraints = [
            models.UniqueConstraint(
                fields=["session", "folded_name", "twin"], name="one_entry_a_name"
            ),
            models.UniqueConstraint(fields=["session", "seed"], name="one_entry_a_seed"),
            models.UniqueConstraint(fields=["session", "seat"], name="one_entry_a_seat"),
        ]

    def __str__(self) -> str:
        return self.name if self.seed is None else f"{self.name} (Fleet Seed {self.seed})"


class RetiredSeed(models.Model):
    """The seed of someone who left the roster, and may know its fleet (R3)."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="retired_seeds")
    seed = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "seed"], name="retired_once")]

    def __str__(self) -> str:
        return str(self.seed)


class Removal(models.Model):
    """Lets a device be told that a host took its player off the roster."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="removals")
    device = models.CharField(max_length=64, db_index=True)
    name = models.CharField(max_length=NAME_LIMIT)

    def __str__(self) -> str:
        return f"Removal of {self.name}"


class SeatLink(models.Model):
    """A private link that a host hands to a player."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="links")
    token = models.CharField(max_length=32, unique=True, default=new_link_token)
    ended_at = models.DateTimeField(null=True, blank=True, help_text="Used up or revoked.")

    def __str__(self) -> str:
        return f"Link to seat {self.seat_id}"


class Hold(models.Model):
    """A browser's hold on a seat. `device` is a digest of its cookie.

    Signing out ends a hold and keeps its row, which shows that a device has had the seat (R21).
    """

    class Ending(models.TextChoices):
        HANDED_OVER = "", "A host handed the seat over or replaced its link"
        THIS_DEVICE = "this_device", "The player signed out on this device"
        OTHER_DEVICE = "other_device", "The player signed it out from another device"

    device = models.CharField(max_length=64)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="holds")
    link = models.ForeignKey(SeatLink, models.SET_NULL, null=True, blank=True, related_name="holds")
    taken_at = models.DateTimeField(default=timezone.now)
    just_rejoined = models.BooleanField(
        default=False,
        help_text="It came by rejoin code, and has not yet said whether the other devices stay.",
    )
    ended_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=12, choices=Ending, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["device", "seat"], name="one_hold_a_device")]

    def __str__(self) -> str:
        return f"Hold on seat {self.seat_id}"


class Pairing(models.Model):
    """A new device's request for a seat, waiting for a host to hear its number."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="pairings")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="pairings")
    device = models.CharField(max_length=64)
    number = models.CharField(max_length=5)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["session", "number"], name="one_pairing_a_number"),
            models.UniqueConstraint(fields=["session", "device"], name="one_pairing_a_device"),
        ]

    def __str__(self) -> str:
        return f"Pairing for entry {self.entry_id}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()
