"""What a session and a series both are: a thing with hosts, a code and announced settings."""

import secrets
from functools import cached_property
from typing import Any, Self, TypeVar
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from sessions_app.models import games

_Hosted = TypeVar("_Hosted", bound="Hosted")

# A copy or a successor starts from these, and so does each game of a series.
_GAME_SETTINGS = (
    *("title", "time_zone", "language", "eligibility", "prize", "details", "options"),
    *("listed", "capacity", "sealed", "shared_devices"),
)


def new_epoch() -> str:
    return secrets.token_hex(4)


class HostedQuerySet(models.QuerySet[_Hosted]):
    def hosted_by(self, user: User) -> Self:
        cohosted = self.model._base_manager.filter(cohosts=user)
        return self.filter(Q(organizer=user) | Q(pk__in=cohosted))

    def with_active_host(self) -> Self:
        cohosted = self.model._base_manager.filter(cohosts__is_active=True)
        return self.filter(Q(organizer__is_active=True) | Q(pk__in=cohosted))


class Hosted(models.Model):
    code = models.CharField(max_length=12, unique=True, editable=False)
    mode = models.CharField(max_length=12, editable=False)
    cohosts = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # Caches are kept under it, and a restore replaces it.
    epoch = models.CharField(max_length=8, default=new_epoch)

    title = models.CharField(max_length=100)
    time_zone = models.CharField(max_length=64, default="UTC")
    language = models.CharField(
        max_length=8, default="en", help_text="Of the words on the air, posts and deliveries."
    )
    eligibility = models.TextField(blank=True)
    prize = models.TextField(blank=True, help_text="In a series, the prize of each game.")
    details = models.TextField(blank=True)
    options = models.JSONField(default=dict, blank=True, help_text="The game's own settings.")
    listed = models.BooleanField(default=True)
    capacity = models.PositiveIntegerField(null=True, blank=True)
    sealed = models.BooleanField(default=False)
    shared_devices = models.BooleanField(default=False)

    # Each kind has its own column for this, since a session may have none.
    organizer: Any
    organizer_id: Any

    # Not columns: the rows of its log, and the folder with its `page.html` and `host_page.html`.
    log: Any
    template_folder: str

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.title} ({self.code})"

    @property
    def dashboard_url(self) -> str:
        """The hosts' page."""
        raise NotImplementedError

    @property
    def cohosts_url(self) -> str:
        return f"{self.dashboard_url}cohosts/"

    @property
    def game(self) -> games.Game:
        return games.get(self.mode)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def main_host(self) -> User:
        """The organizer, for work on hosts, which never meets a try-out."""
        assert isinstance(self.organizer, User), "A try-out has no organizer."
        return self.organizer

    @cached_property
    def has_active_host(self) -> bool:
        return self.main_host.is_active or self.cohosts.filter(is_active=True).exists()

    def game_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _GAME_SETTINGS}

    def is_hosted_by(self, user: User) -> bool:
        return self.organizer_id == user.pk or self.cohosts.filter(pk=user.pk).exists()
