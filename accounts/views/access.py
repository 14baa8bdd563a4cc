"""Who may open the accounts pages."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User


def signed_in_host(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied(_("Sign in first."))
    return request.user


def signed_in_admin(request: HttpRequest) -> User:
    host = signed_in_host(request)
    if not host.is_superuser:
        raise PermissionDenied(_("Only the admin can do that."))
    return host
