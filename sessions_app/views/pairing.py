"""Pairing: a new device shows a number, and a host who hears it moves the seat there (R15)."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from accounts.domain import throttle
from accounts.models import User
from common import refusals
from common.refusals import form_status
from sessions_app.domain import devices, handovers, lookups
from sessions_app.domain.handovers import game_for_pairing
from sessions_app.domain.seats import player_name, playing_seat
from sessions_app.forms.codes import PairingNumberForm
from sessions_app.forms.roster import NameForm
from sessions_app.models import Seat, Session
from sessions_app.rules.names import NAME_LIMIT, fold_name
from sessions_app.views.access import go_to, host_page, is_htmx, public_page, remembers_device
from sessions_app.views.confirming import get_or_post, posted
from sessions_app.views.devices import guess_keys, open_seat


@get_or_post
@remembers_device
@public_page
def pair(request: HttpRequest, session: Session) -> HttpResponse:
    """Ask for a seat by name, then show the pairing number until a host approves it."""
    session = game_for_pairing(session)
    if request.method != "POST":
        return _wait(request, session)
    form = NameForm(posted(request), session)
    if form.is_valid():
        name = form.cleaned_data["name"]
        keys = guess_keys(request, fold_name(name), prefix=NAME_LIMIT)
        with refusals.shown_on(form, "name"):
            throttle.check("pairing request", *keys)
            throttle.record("pairing request", *keys)
            asked = handovers.request_pairing(session, devices.device_of(request), name)
            return redirect(_waiting_url(session, playing_seat(asked.entry).pk))
    context = {"session": session, "form": form, "pairing": None}
    return render(request, "sessions/pair.html", context, status=form_status(form))


def _waiting_url(session: Session, seat_id: int) -> str:
    """It names the seat, since the device may hold another player's too."""
    return f"{reverse('sessions:pair', args=[session.code])}?seat={seat_id}"


def _wait(request: HttpRequest, session: Session) -> HttpResponse:
    device = devices.device_of(request)
    asked = None if session.is_closed else session.pairings.filter(device=device).first()
    waiting = asked if asked and not asked.has_expired else None
    if not waiting and (seat := _seat_received(request, device)):
        return go_to(request, open_seat(request, session, seat)["Location"])
    if not asked and "seat" not in request.GET and lookups.entries_on_device(session, device):
        return go_to(request, session.board_url)
    if is_htmx(request):
        if waiting is None:
            return go_to(request, request.get_full_path())
        return HttpResponse(status=204)
    name = player_name(asked.entry) if asked else ""
    context = {
        "session": session,
        "form": NameForm(None, session, initial={"name": name}),
        "pairing": waiting,
        "name": name,
        "has_expired": asked and not waiting,
    }
    return render(request, "sessions/pair.html", context)


def _seat_received(request: HttpRequest, device: str) -> Seat | None:
    """The seat that the address names, once the device holds it."""
    held = Seat.objects.filter(holds__device=device, holds__ended_at=None)
    return next((seat for seat in held if str(seat.pk) == request.GET.get("seat")), None)


@get_or_post
@host_page
def approve_pairing(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    """The host types the number that they heard. It is never shown to them."""
    if successor := session.next_session():
        # The waiting devices have moved on with the players, and kept their numbers.
        url = reverse("sessions:approve_pairing", args=[successor.code])
        number = request.POST.get("number") or request.GET.get("number")
        return redirect(f"{url}?{urlencode({'number': number})}" if number else url)
    data = request.POST if request.method == "POST" else request.GET
    form, pairing = PairingNumberForm(data if "number" in data else None), None
    if form.is_valid():
        number = form.cleaned_data["number"]
        with refusals.shown_on(form, "number"), throttle.guessing("pairing", str(host.pk)):
            if request.method == "POST":
                name = handovers.approve_pairing(session, host, number)
                messages.success(request, _("%(name)s has their seat back.") % {"name": name})
                return redirect(session.dashboard_url)
            pairing = handovers.find_pairing(session, number)
    context = {
        "session": session,
        "form": form,
        "pairing": pairing,
        "name": pairing and player_name(pairing.entry),
    }
    return render(request, "sessions/approve_pairing.html", context, status=form_status(form))
