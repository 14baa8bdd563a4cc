"""A host's name and password."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy

from accounts.models import User
from accounts.services.invitations import LinkSpent

PASSWORD_LINK_SPENT = gettext_lazy(
    "This password link has been used, has expired or was not copied whole. "
    "Ask the admin for a new one."
)


def rename_host(host: User, display_name: str) -> None:
    host.display_name = display_name
    host.save(update_fields=["display_name"])


def change_password(host: User, password: str) -> None:
    """Set a new password, which signs the host out wherever the old one was used."""
    host.set_password(password)
    host.save(update_fields=["password"])


def password_path(host: User) -> str:
    """A link for choosing a new password. It dies when the host next signs in, by any means."""
    token = default_token_generator.make_token(host)
    return reverse("accounts:new_password", args=[host.slug, token])


def is_password_token(host: User, token: str) -> bool:
    return host.is_active and default_token_generator.check_token(host, token)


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
