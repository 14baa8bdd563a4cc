"""Hosts, their invitations, recent failed guesses, and recently sent forms."""

import secrets
import unicodedata
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.text import clean_line

INVITATION_LIFETIME = timedelta(days=14)
USERNAME_TAKEN = gettext_lazy("Someone already signs in with that name. Choose another.")


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(folded_username=fold_username(username or ""))

    def admins(self) -> models.QuerySet["User"]:
        return self.filter(is_superuser=True, is_active=True)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> "InvitationQuerySet":
        return self.filter(accepted_at=None, revoked_at=None, expires_at__gt=timezone.now())


class FailedGuess(models.Model):
    """One wrong password, link or code, counted against one key until it expires."""

    key = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Failed guess {self.pk}"


class SentForm(models.Model):
    """A form that was posted lately, and where it led, so that a repeat can lead there too."""

    key = models.CharField(max_length=64, unique=True)
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    location = models.TextField(blank=True, help_text="Empty while the first POST is at work.")
    messages = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Sent form {self.pk}"


def fold_username(username: str) -> str:
    """The form in which sign-in names are compared, since phones capitalise what is typed."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).casefold())


def _new_slug() -> str:
    # People type it from posters: no look-alike characters, and no vowels to spell words with.
    return get_random_string(8, "23456789bcdfghjkmnpqrstvwxz")


class User(auth.AbstractUser):
    """A host: an organizer, a moderator or, as a superuser, the admin."""

    # SQLite's lower() knows only ASCII, so the folded name is stored rather than computed.
    folded_username = models.TextField(unique=True, editable=False)
    display_name = models.CharField(
        max_length=40, blank=True, help_text="What players see: a name, a call sign or a club."
    )
    slug = models.SlugField(unique=True, editable=False, default=_new_slug)
    access_ended_at = models.DateTimeField(
        null=True, editable=False, help_text="Sign-ins and password links from before it are void."
    )

    objects: ClassVar[UserManager] = UserManager()

    REQUIRED_FIELDS = []

    class Meta:
        verbose_name = "host"

    def __str__(self) -> str:
        return self.display_name or self.username

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_username = fold_username(self.username)
        self.display_name = clean_line(self.display_name)
        # There is one kind of admin: Django's separate "staff" role is not used.
        self.is_staff = self.is_superuser
        if kwargs.get("update_fields") is None and self._changes_access():
            self.access_ended_at = timezone.now()
            Invitation.objects.usable().filter(created_by=self).update(revoked_at=timezone.now())
        super().save(*args, **kwargs)

    def _changes_access(self) -> bool:
        """Whether saving deactivates or reactivates this account, or takes its admin's role."""
        was = User.objects.filter(pk=self.pk).first()
        return bool(
            was and (was.is_active != self.is_active or was.is_superuser > self.is_superuser)
        )

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        """Django signs out every browser that signed in while this had another value."""
        digest: str = super()._get_session_auth_hash(secret)  # type: ignore[misc]
        return f"{digest}{self.access_ended_at.timestamp()}" if self.access_ended_at else digest

    @property
    def both_names(self) -> str:
        """For other hosts to choose by, since public names need not be unique."""
        return self.username if str(self) == self.username else f"{self} ({self.username})"

    def clean(self) -> None:
        super().clean()
        namesakes = User.objects.filter(folded_username=fold_username(self.username))
        if namesakes.exclude(pk=self.pk).exists():
            raise ValidationError({"username": USERNAME_TAKEN})


def _new_token() -> str:
    # Hex, because chat apps take "_" for emphasis and leave a final "-" out of a link.
    return secrets.token_hex(16)


def _new_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


class Invitation(models.Model):
    """A link that creates one account: a host's or, on a new site, the first admin's."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        ACCEPTED = "accepted"
        REVOKED = "revoked"
        EXPIRED = "expired"

    token = models.CharField(max_length=32, unique=True, editable=False, default=_new_token)
    note = models.CharField("for", max_length=80, blank=True)
    is_setup = models.BooleanField("set-up link", default=False, editable=False)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=_new_expiry)
    revoked_at = models.DateTimeField(null=True, blank=True)
    accepted_at = models.DateTimeField(null=True, blank=True)
    accepted_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "-pk"]

    def __str__(self) -> str:
        if self.is_setup:
            return "Set-up link"
        if self.note:
            return _("Invitation for %(note)s") % {"note": self.note}
        return _("Invitation %(number)s") % {"number": self.pk}

    @property
    def path(self) -> str:
        route = "accounts:setup" if self.is_setup else "accounts:invitation"
        return reverse(route, args=[self.token])

    @property
    def status(self) -> Status:
        if self.accepted_at:
            return self.Status.ACCEPTED
        if self.revoked_at:
            return self.Status.REVOKED
        return self.Status.EXPIRED if self.expires_at <= timezone.now() else self.Status.WAITING
