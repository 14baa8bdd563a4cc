from __future__ import annotations

import secrets
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, LiteralString, Protocol

from django.conf import settings
from django.db import connections, models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_app.models.hosted import Hosted, new_epoch
from sessions_app.models.listing import SessionQuerySet, Stage, Status
from sessions_app.signals import ask, parents_wanted

if TYPE_CHECKING:
    from sessions_app.models.history import Notice, Outcome


# Released migrations look for `new_epoch` here.
__all__ = ["IssuedCode", "Session", "new_epoch", "new_game_key"]


def new_game_key() -> bytes:
    return secrets.token_bytes(32)


class Parent(Protocol):
    """What a session may be one game of. Its code, link and QR code lead to its current game."""

    @property
    def season_prize(self) -> str: ...

    def sessions(self) -> SessionQuerySet: ...


class Session(Hosted):
    """One game. Its row is the lock that puts all changes to that game in order."""

    class Ending(models.TextChoices):
        FINISHED = "finished"
        CANCELLED = "cancelled"
        RESTARTED = "restarted"

    class Origin(models.TextChoices):
        RESTART = "restart"
        PLAYOFF = "playoff"
        REMATCH = "rematch"

    class Step(models.TextChoices):
        """What the site does next. A label stands before the countdown to it."""

        START = "start", _("Until the start")
        CALL = "call", _("Next call")
        RESUME = "resume", _("Until calls go on")
        PLAYOFF = "playoff", _("Until the playoff")
        CLOSE = "close", _("Until the game closes")

    class Halt(models.TextChoices):
        """Why the site has no next step."""

        HOST = "host", _("A host has paused the autopilot.")
        STOP = "stop", _("The autopilot is paused, because play was stopped.")
        OUTCOME = "outcome", _("The autopilot is paused, because the game had an outcome.")
        UNDO = "undo", _("The autopilot is paused, because a host asked to undo a call.")
        RESTART = "restart", _("The autopilot is paused, because a host asked to restart.")
        CANCEL = "cancel", _("The autopilot is paused, because a host asked to cancel.")
        RESTORE = "restore", _("The game waits for a host, because the site was restored.")
        TOO_FEW = "too_few", _("The game waits for a host, because it had fewer than two players.")
        LATE = "late", _("The game waits for a host, because the site missed its start.")

    CALLING = (Step.CALL, Step.RESUME)

    game_key = models.BinaryField(max_length=32, default=new_game_key)
    practice = models.BooleanField(default=False)
    # A try-out (R25) is a practice that has a visitor in place of an organizer.
    organizer = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
    )
    visitor = models.CharField(
        max_length=64, blank=True, db_index=True, help_text="The one device that may see a try-out."
    )
    predecessor = models.OneToOneField(
        "self", models.SET_NULL, null=True, blank=True, related_name="successor"
    )
    origin = models.CharField(max_length=12, choices=Origin, blank=True)
    is_playoff = models.BooleanField(
        default=False, help_text="A playoff, or a restart of one. Nobody new can join it."
    )

    # The announcement (R1). Each version is kept as an Announcement row.
    starts_at = models.DateTimeField(null=True, blank=True)
    registration_deadline = models.DateTimeField(null=True, blank=True)
    announcement_version = models.PositiveIntegerField(default=0)

    # Registration (R3).
    registration_open = models.BooleanField(default=True)
    ever_unsealed = models.BooleanField(
        default=False, help_text="Whether a player may have seen their fleet before the lock."
    )

    # The lock and what follows it (R4, R14).
    locked_at = models.DateTimeField(null=True, blank=True)
    fingerprint = models.CharField(max_length=64, blank=True)
    paused_at = models.DateTimeField(null=True, blank=True)
    pause_reason = models.TextField(blank=True)
    fleets_revealed = models.BooleanField(
        default=False, help_text="It was closed once, and a restored backup has undone that."
    )
    closed_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=12, choices=Ending, blank=True)
    ending_reason = models.TextField(blank=True)
    marked_for_deletion = models.BooleanField(default=False)

    # The autopilot, and running with no host (R24).
    due_step = models.CharField(max_length=8, choices=Step, blank=True)
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    halt = models.CharField(max_length=8, choices=Halt, blank=True)
    pace = models.PositiveSmallIntegerField(default=0, help_text="Seconds a call, as last set.")
    autopilot_draws = models.BooleanField(
        default=False, help_text="In the official game it otherwise takes the recommendation."
    )
    runs_by_itself = models.BooleanField(
        default=False, help_text="It is announced so, and has not been handed back to the hosts."
    )

    # The feed: see sessions_app.live.feed.
    revision = models.PositiveIntegerField(default=1)
    dashboard_revision = models.PositiveIntegerField(default=1)
    joins = models.PositiveIntegerField(
        default=0, help_text="How many times a join has raised the dashboard's revision."
    )
    changed_entries = models.JSONField(default=list, blank=True)
    all_changed_at = models.PositiveIntegerField(default=0)
    crowd = models.PositiveIntegerField(
        default=0, help_text="The size of the roster at this revision; final after the lock."
    )

    # Not a column. While a caller is changing this session, it has the values that `revision`
    # and `dashboard_revision` take if an event raises them.
    counters_after_change: tuple[int, int] | None = None
    # Not a column. Inside a snapshot, tables that are known to have no row of this session.
    empty_tables: Sequence[str] = ()

    template_folder = "sessions"
    objects = SessionQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(visitor="", organizer__isnull=False)
                | (models.Q(organizer__isnull=True, practice=True) & ~models.Q(visitor="")),
                name="an_organizer_or_a_visitor",
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("sessions:announcement", args=[self.code])

    @property
    def dashboard_url(self) -> str:
        return reverse("sessions:dashboard", args=[self.code])

    @property
    def qr_url(self) -> str:
        return reverse("sessions:qr", args=[self.code])

    @cached_property
    def parent(self) -> Parent | None:
        """Its series, which an app above this one keeps."""
        Session.load_parents([self])
        return self.parent

    @staticmethod
    def load_parents(sessions: Sequence[Session]) -> None:
        """For a list of sessions, which would otherwise take a query each."""
        parents = ask(parents_wanted, sessions=sessions) or {}
        for session in sessions:
            session.parent = parents.get(session.pk)

    def sibling_ids(self) -> set[int]:
        """The ids of all its parent's games."""
        return set(self.parent.sessions().values_list("pk", flat=True)) if self.parent else set()

    @property
    def board_url(self) -> str:
        return reverse("sessions:board", args=[self.code])

    @property
    def is_tryout(self) -> bool:
        return bool(self.visitor)

    @property
    def host_name(self) -> str:
        return str(self.organizer or _("this site"))

    @property
    def is_locked(self) -> bool:
        return self.locked_at is not None

    @property
    def is_paused(self) -> bool:
        return self.paused_at is not None

    @property
    def on_autopilot(self) -> bool:
        return self.due_step in self.CALLING

    @property
    def is_closed(self) -> bool:
        return self.closed_at is not None

    @property
    def was_called_off(self) -> bool:
        return self.ending in (self.Ending.CANCELLED, self.Ending.RESTARTED)

    @property
    def deadline_has_passed(self) -> bool:
        deadline = self.registration_deadline
        return deadline is not None and deadline <= timezone.now()

    @property
    def takes_registrations(self) -> bool:
        over = self.is_locked or self.is_closed or self.is_playoff or self.deadline_has_passed
        return self.registration_open and not over

    @property
    def roster_limit(self) -> int:
        most = self.game.most_players(self.options)
        return min(self.capacity or most, most)

    @property
    def dashboard_layout(self) -> str:
        """A dashboard loads afresh when this changes, and otherwise updates in place."""
        flags = (self.registration_open, self.is_locked, self.is_closed)
        return "".join(str(int(flag)) for flag in flags)

    def has_rows_in(self, table: LiteralString) -> bool:
        """For tables that are usually empty. Without it, a board in play took 5.9 ms, not 5.2."""
        if table in self.empty_tables:
            return False
        with connections[self._state.db or "default"].cursor() as cursor:
            cursor.execute(f"SELECT 1 FROM {table} WHERE session_id = %s LIMIT 1", [self.pk])
            return cursor.fetchone() is not None

    def outcome(self) -> Outcome | None:
        """The outcome that stands now."""
        if not self.has_rows_in("sessions_app_outcome"):
            return None
        latest = self.outcomes.select_related("winner").last()
        return latest if latest and latest.kind != latest.Kind.REOPENED else None

    def notices_in_force(self) -> models.QuerySet[Notice]:
        """Those that may still be shown. The lock ends those that told of a change before it."""
        if self.locked_at is None:
            return self.notices.all()
        return self.notices.exclude(tells_of_change=True, created_at__lte=self.locked_at)

    def current_notice(self) -> Notice | None:
        """The notice that pages show now. Its text is empty if it was taken down."""
        return self.notices_in_force().last() if self.has_rows_in("sessions_app_notice") else None

    def next_session(self) -> Session | None:
        return Session.objects.filter(predecessor=self).first() if self.is_closed else None

    def stage(self) -> Stage:
        if self.is_closed:
            return Stage.CLOSED
        if not self.is_locked:
            return Stage.REGISTRATION
        if self.outcome():
            return Stage.FINISHED
        return Stage.PAUSED if self.is_paused else Stage.PLAYING

    @property
    def status(self) -> Status:
        """For a list of sessions, which must come from `Session.objects.with_status()`."""
        if self.is_closed:
            return Status(self.ending)
        listed: Any = self  # The type checker does not know what `with_status` added.
        if listed.stage_now == Stage.FINISHED:
            return Status.FINISHED
        if self.is_locked:
            return Status.UNDER_WAY
        if not self.takes_registrations:
            return Status.NOT_OPEN
        return Status.FULL if listed.roster_size >= self.roster_limit else Status.OPEN


class IssuedCode(models.Model):
    """Every game code ever used. It outlives its session, so an old poster leads to no new game."""

    code = models.CharField(max_length=12, primary_key=True)

    def __str__(self) -> str:
        return self.code
