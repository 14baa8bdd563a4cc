"""The admin's pages for letting hosts in, and back in."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.domain import hosts
from accounts.domain.invitations import invite_host, revoke_invitations
from accounts.forms import InvitationForm
from accounts.models import INVITATION_LIFETIME, Invitation, User
from accounts.views.access import signed_in_admin
from common.web.addresses import absolute_url, reach
from common.web.status import form_status


@never_cache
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
        **reach(absolute_url(request, "/")),
    }
    return render(request, "accounts/invitations.html", context, status=form_status(form))


@never_cache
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


@never_cache
@login_required
@require_POST
def password_link(request: HttpRequest, slug: str) -> HttpResponse:
    signed_in_admin(request)
    host = get_object_or_404(User, slug=slug, is_active=True)
    context = {
        "host": host,
        "link": absolute_url(request, hosts.password_path(host)),
        "lifetime_hours": settings.PASSWORD_RESET_TIMEOUT // 3600,
        **reach(absolute_url(request, "/")),
    }
    return render(request, "accounts/password_link.html", context)
