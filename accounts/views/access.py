"""Who may open the accounts pages: a host, the admin, or the holder of a private link."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Concatenate, ParamSpec

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from accounts.domain import throttle
from accounts.models import User
from common.errors import Refused
from common.refusals import Attempt

_Args = ParamSpec("_Args")


class UnknownLink(Refused):
    """No such link was ever made, so this may be a guess."""

    status = HTTPStatus.NOT_FOUND


def signed_in_host(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Refused(_("Sign in first."), status=403)
    return request.user


def signed_in_admin(request: HttpRequest) -> User:
    host = signed_in_host(request)
    if not host.is_superuser:
        raise Refused(_("Only the admin can do that."), status=403)
    return host


def private_link(
    view: Callable[Concatenate[HttpRequest, _Args], HttpResponse],
) -> Callable[..., HttpResponse]:
    """Throttle guesses at a view's link, and explain a link that does not work."""

    @sensitive_post_parameters()
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def guarded(request: HttpRequest, /, *args: _Args.args, **kwargs: _Args.kwargs) -> HttpResponse:
        address = throttle.client_address(request)
        with Attempt() as attempt, throttle.guessing("account-link", address, wrong=UnknownLink):
            return view(request, *args, **kwargs)
        context = {"reason": attempt.refusal}
        return render(request, "accounts/dead_link.html", context, status=attempt.status)

    return guarded
