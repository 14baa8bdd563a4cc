"""Pairing: a new device shows a number, and a host who hears it moves the seat there (R15)."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts import throttle
from accounts.models import User
from common.errors import Refused
from common.web.status import form_status
from sessions_app.forms.actions import NameForm, PairingNumberForm
from sessions_app.models import Session
from sessions_app.queries import devices, lookups
from sessions_app.queries.seats import player_name
from sessions_app.rules.names import NAME_LIMIT, fold_name
from sessions_app.services import handovers
from sessions_app.views.access import go_to, host_page, is_htmx, public_page, remembers_device
from sessions_app.views.boards import board_url
from sessions_app.views.confirming import get_or_post, posted
from sessions_app.views.devices import guess_keys
from sessions_app.views.feed import POLL_WAIT_MS


@get_or_post
@remembers_device
@public_page
def pair(request: HttpRequest, session: Session) -> HttpResponse:
    """Ask for a seat by name, then show the pairing number until a host approves it."""
    if request.method != "POST":
        return _wait(request, session)
    form = NameForm(posted(request), session)
    if form.is_valid():
        name = form.cleaned_data["name"]
        keys = guess_keys(request, fold_name(name), prefix=NAME_LIMIT)
        try:
            throttle.check("pairing request", *keys)
            throttle.record("pairing request", *keys)
            handovers.request_pairing(session, devices.device_of(request), name)
        except throttle.Throttled as throttled:
            form.add_error("name", ValidationError(str(throttled), "throttled"))
        except Refused as refusal:
            form.add_error("name", str(refusal))
        else:
            return redirect("sessions:pair", session.code)
    context = {"session": session, "form": form, "pairing": None}
    return render(request, "sessions/pair.html", context, status=form_status(form))


def _wait(request: HttpRequest, session: Session) -> HttpResponse:
    device = devices.device_of(request)
    asked = session.pairings.filter(device=device).first()
    waiting = asked if asked and not asked.has_expired else None
    if not waiting and (entries := lookups.entries_on_device(session, device)):
        return go_to(request, board_url(session, entries[0]))
    if is_htmx(request):
        if waiting is None:
            return go_to(request, request.path)
        return HttpResponse(status=204, headers={"X-Poll-Wait": POLL_WAIT_MS})
    name = player_name(asked.entry) if asked else ""
    context = {
        "session": session,
        "form": NameForm(None, session, initial={"name": name}),
        "pairing": waiting,
        "name": name,
        "has_expired": asked and not waiting,
    }
    return render(request, "sessions/pair.html", context)


@get_or_post
@host_page
def approve_pairing(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    """The host types the number that they heard. It is never shown to them."""
    data = request.POST if request.method == "POST" else request.GET
    form, pairing = PairingNumberForm(data if "number" in data else None), None
    if form.is_valid():
        number = form.cleaned_data["number"]
        try:
            throttle.check("pairing", str(host.pk))
            if request.method == "POST":
                name = handovers.approve_pairing(session, host, number)
                messages.success(request, _("%(name)s has their seat back.") % {"name": name})
                return redirect(session.dashboard_url)
            pairing = handovers.find_pairing(session, number)
        except throttle.Throttled as throttled:
            form.add_error("number", ValidationError(str(throttled), "throttled"))
        except Refused as refusal:
            throttle.record("pairing", str(host.pk))
            form.add_error("number", str(refusal))
    context = {
        "session": session,
        "form": form,
        "pairing": pairing,
        "name": pairing and player_name(pairing.entry),
    }
    return render(request, "sessions/approve_pairing.html", context, status=form_status(form))
