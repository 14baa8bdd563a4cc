"""A host's name and password.

Passwords are hashed before a transaction begins: hashing is slow on purpose, and on SQLite a
transaction delays every call in every game.
"""

from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.dispatch import Signal
from django.urls import reverse
from django.utils.translation import gettext_lazy

from accounts.domain.invitations import LinkSpent
from accounts.models import User

PASSWORD_LINK_SPENT = gettext_lazy(
    "This password link has been used, has expired or was not copied whole. "
    "Ask the admin for a new one."
)
# Sent when the admin deactivates or reactivates an account, with `host` and `by`.
access_changed = Signal()


class _PasswordTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        """Whoever loses their access may be the admin who made a link, so that voids them all."""
        ended = User.objects.exclude(access_ended_at=None).order_by("pk")
        times = ended.values_list("access_ended_at", flat=True)
        return super()._make_hash_value(user, timestamp) + "".join(map(str, times))


_tokens = _PasswordTokens()


def rename_host(host: User, display_name: str) -> None:
    host.display_name = display_name
    host.save(update_fields=["display_name"])


def change_password(host: User, password: str) -> None:
    """Set a new password, which signs the host out wherever the old one was used."""
    host.set_password(password)
    host.save(update_fields=["password"])


def password_path(host: User) -> str:
    """A link for choosing a new password. It dies when the host next signs in, by any means."""
    token = _tokens.make_token(host)
    return reverse("accounts:new_password", args=[host.slug, token])


def is_password_token(host: User, token: str) -> bool:
    return host.is_active and _tokens.check_token(host, token)


def reset_password(host: User, token: str, password: str) -> User:
    """Redeem a password link. Raises `LinkSpent`."""
    hashed = make_password(password)
    with transaction.atomic():
        host = User.objects.select_for_update().get(pk=host.pk)
        if not is_password_token(host, token):
            raise LinkSpent(PASSWORD_LINK_SPENT)
        host.password = hashed
        host.save(update_fields=["password"])
    return host
