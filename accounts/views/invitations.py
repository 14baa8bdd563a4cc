"""Letting hosts in: the set-up link and invitations. Only a POST redeems one."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts.domain.invitations import (
    accept_invitation,
    check_invitation,
    invite_host,
    revoke_invitations,
)
from accounts.forms import InvitationForm, NewHostForm
from accounts.models import INVITATION_LIFETIME, Invitation, User
from accounts.views.access import UnknownLink, private_link, signed_in_admin
from common.addresses import absolute_url
from common.refusals import form_status


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def invitations(request: HttpRequest) -> HttpResponse:
    admin = signed_in_admin(request)
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        invite_host(admin, form.cleaned_data["note"])
        messages.success(
            request, _("The invitation is ready. Copy its link and send it privately.")
        )
        return redirect("accounts:invitations")
    waiting = Invitation.objects.usable().filter(is_setup=False)
    context = {
        "form": form,
        "lifetime": INVITATION_LIFETIME,
        "waiting": [(invitation, absolute_url(request, invitation.path)) for invitation in waiting],
        "hosts": User.objects.order_by("-is_active", "folded_username"),
    }
    return render(request, "accounts/invitations.html", context, status=form_status(form))


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    signed_in_admin(request)
    invitation = get_object_or_404(Invitation, pk=pk)
    if revoke_invitations(Invitation.objects.filter(pk=pk)):
        messages.success(request, _("The invitation is revoked: its link no longer works."))
    else:
        invitation.refresh_from_db()
        sentences = {
            Invitation.Status.ACCEPTED: _("Nothing changed: it had already been accepted."),
            Invitation.Status.REVOKED: _("Nothing changed: it had already been revoked."),
            Invitation.Status.EXPIRED: _("Nothing changed: it had already expired."),
        }
        messages.warning(request, sentences[invitation.status])
    return redirect("accounts:invitations")


@private_link
def accept(request: HttpRequest, token: str, is_setup: bool) -> HttpResponse:
    invitation = Invitation.objects.filter(token=token, is_setup=is_setup).first()
    if invitation is None:
        raise UnknownLink(_("This link is not known here. Check that you copied all of it."))
    if _is_repeat(request, invitation):
        return redirect(settings.LOGIN_REDIRECT_URL)
    check_invitation(invitation)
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
        return accept_invitation(
            invitation,
            username=form.cleaned_data["username"],
            password=form.cleaned_data["password1"],
            display_name=form.cleaned_data["display_name"],
        )
    except ValidationError as error:
        form.add_error(None, error)
        return None
