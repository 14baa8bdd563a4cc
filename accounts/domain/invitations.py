"""Letting new hosts in: the first admin, and invitations."""

from http import HTTPStatus

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import (
    INVITATION_LIFETIME,
    USERNAME_TAKEN,
    Invitation,
    InvitationQuerySet,
    User,
)
from common.errors import Refused
from common.times import latest_believable

_SPENT = {
    Invitation.Status.ACCEPTED: gettext_lazy(
        "This invitation has already been used. If that was you, sign in."
    ),
    Invitation.Status.REVOKED: gettext_lazy(
        "This invitation was revoked. Ask the admin for a new one."
    ),
    Invitation.Status.EXPIRED: gettext_lazy(
        "This invitation has expired. Ask the admin for a new one."
    ),
}


class LinkSpent(Refused):
    """A private link no longer works; the message says why."""

    status = HTTPStatus.GONE


def create_first_admin(username: str, password: str) -> bool:
    """Create the admin unless there is one. Raises `ValidationError` for an unusable name."""
    if User.objects.admins().exists():
        return False
    admin = _new_host(username, password)
    admin.is_superuser = True
    try:
        admin.full_clean()
        with transaction.atomic():
            _insert(admin)
            _retire_setup_links()
    except ValidationError:
        # Two servers that share a database may start together.
        if User.objects.admins().exists():
            return False
        raise
    return True


def setup_path() -> str | None:
    """The one-time link that creates the first admin, or None if there is an admin."""
    if User.objects.admins().exists():
        return None
    link = Invitation.objects.usable().filter(is_setup=True).first()
    return (link or Invitation.objects.create(is_setup=True)).path


def invite_host(admin: User, note: str = "") -> Invitation:
    return Invitation.objects.create(created_by=admin, note=note)


def revoke_invitations(invitations: InvitationQuerySet) -> int:
    """Revoke those that could still be used, and say how many that was."""
    return invitations.usable().update(revoked_at=timezone.now())


def redate_invitations() -> None:
    """One that was made while the clock was ahead counts as made now, or it would last too long."""
    now = timezone.now()
    misdated = Invitation.objects.usable().filter(created_at__gt=latest_believable(now))
    if misdated.exists():  # On SQLite, even an update of no rows waits for the write lock.
        misdated.update(created_at=now, expires_at=now + INVITATION_LIFETIME)


def check_invitation(invitation: Invitation) -> None:
    """Raise `LinkSpent` unless the invitation can be accepted now."""
    if invitation.is_setup and User.objects.admins().exists():
        raise LinkSpent(_("This site has already been set up. Sign in instead."))
    if invitation.status == Invitation.Status.WAITING:
        return
    if invitation.is_setup:
        raise LinkSpent(_("This set-up link is out of date. Restart the server to get a new one."))
    raise LinkSpent(_SPENT[invitation.status])


def accept_invitation(
    invitation: Invitation, *, username: str, password: str, display_name: str = ""
) -> User:
    """Create the invited host. Raises `LinkSpent`, or `ValidationError` if the name is taken."""
    host = _new_host(username, password, display_name)
    host.is_superuser = invitation.is_setup
    with transaction.atomic():
        if invitation.is_setup:
            # Two set-up links used together must still make one admin.
            list(Invitation.objects.filter(is_setup=True).select_for_update())
        invitation = Invitation.objects.select_for_update().get(pk=invitation.pk)
        check_invitation(invitation)
        _insert(host)
        invitation.accepted_by, invitation.accepted_at = host, timezone.now()
        invitation.save(update_fields=["accepted_by", "accepted_at"])
        if invitation.is_setup:
            _retire_setup_links()
    return host


def _new_host(username: str, password: str, display_name: str = "") -> User:
    username = User.normalize_username(username.strip())
    return User(username=username, password=make_password(password), display_name=display_name)


def _insert(host: User) -> None:
    try:
        host.save()
    except IntegrityError as error:
        raise ValidationError({"username": USERNAME_TAKEN}) from error


def _retire_setup_links() -> None:
    revoke_invitations(Invitation.objects.filter(is_setup=True))
