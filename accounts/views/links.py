"""Private links: set-up, an invitation, a new password. Only a POST redeems one."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Concatenate, ParamSpec

from django.conf import settings
from django.contrib import auth, messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from accounts.domain import hosts, invitations, throttle
from accounts.forms import NewHostForm, NewPasswordForm
from accounts.models import Invitation, User
from common.errors import Refused
from common.web.status import form_status

_Args = ParamSpec("_Args")


class _UnknownLink(Refused):
    """No such link was ever made, so this may be a guess."""

    status = HTTPStatus.NOT_FOUND


def _private_link(
    view: Callable[Concatenate[HttpRequest, _Args], HttpResponse],
) -> Callable[..., HttpResponse]:
    """Throttle guesses at a view's link, and explain a link that does not work."""

    @never_cache
    @sensitive_post_parameters()
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def guarded(request: HttpRequest, /, *args: _Args.args, **kwargs: _Args.kwargs) -> HttpResponse:
        address = throttle.client_address(request)
        try:
            with throttle.guessing("account-link", address, wrong=_UnknownLink):
                return view(request, *args, **kwargs)
        except Refused as refusal:
            context = {"reason": refusal}
            return render(request, "accounts/dead_link.html", context, status=refusal.status)

    return guarded


@_private_link
def accept(request: HttpRequest, token: str, is_setup: bool) -> HttpResponse:
    invitation = Invitation.objects.filter(token=token, is_setup=is_setup).first()
    if invitation is None:
        raise _UnknownLink(_("This link is not known here. Check that you copied all of it."))
    if _is_repeat(request, invitation):
        return redirect(settings.LOGIN_REDIRECT_URL)
    invitations.check_invitation(invitation)
    form = NewHostForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and (host := _create_host(invitation, form)):
        auth.login(request, host)
        welcome = _("Welcome aboard, %(name)s. You sign in as %(username)s.")
        messages.success(request, welcome % {"name": host, "username": host.username})
        return redirect(settings.LOGIN_REDIRECT_URL)
    context = {"form": form, "is_setup": is_setup}
    return render(request, "accounts/accept.html", context, status=form_status(form))


def _is_repeat(request: HttpRequest, invitation: Invitation) -> bool:
    return request.user.is_authenticated and invitation.accepted_by_id == request.user.pk


def _create_host(invitation: Invitation, form: NewHostForm) -> User | None:
    try:
        return invitations.accept_invitation(
            invitation,
            username=form.cleaned_data["username"],
            password=form.cleaned_data["password1"],
            display_name=form.cleaned_data["display_name"],
        )
    except ValidationError as error:
        form.add_error(None, error)
        return None


@_private_link
def new_password(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """Set a password from a reset link.

    This uses Django's token but not its view, which refuses a POST to the link itself: release
    1.0.0 accepted that POST. The token is checked again on saving, so it works only once.
    """
    host = User.objects.filter(slug=slug).first()
    if host is None or not hosts.is_password_token(host, token):
        raise _UnknownLink(hosts.PASSWORD_LINK_SPENT)
    form = NewPasswordForm(host, request.POST if request.method == "POST" else None)
    if form.is_valid():
        auth.login(request, hosts.reset_password(host, token, form.cleaned_data["password1"]))
        done = _("Your password is changed. You sign in as %(username)s.")
        messages.success(request, done % {"username": host.username})
        return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/new_password.html", {"form": form}, status=form_status(form))
