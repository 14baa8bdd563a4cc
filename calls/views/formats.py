"""Choosing a format by how long it takes (R18)."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from calls.domain.formats import choose_lives
from calls.forms import FormatForm
from common import refusals
from common.errors import Refused
from sessions_app.models import Session
from sessions_app.views.access import host_page, is_htmx


@require_safe
@login_required
def lengths(request: HttpRequest) -> HttpResponse:
    return render(request, "calls/lengths.html" + ("#table" if is_htmx(request) else ""))


@require_POST
@host_page
def choose(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    """Set the number of lives from the lobby. A refusal leads to the settings, with the reason."""
    form = FormatForm(request.POST)
    with refusals.as_message(request):
        if not form.is_valid() or form.cleaned_data["lives"] is None:
            raise Refused(form.fields["lives"].error_messages["invalid_choice"])
        choose_lives(session, host, form.cleaned_data["lives"])
        return redirect(session.dashboard_url)
    return redirect("sessions:settings", session.code)
