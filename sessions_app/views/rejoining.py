"""Getting a seat back on another device."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import throttle
from accounts.models import User
from common.errors import Refused
from common.web.status import form_status
from sessions_app import codes
from sessions_app.forms.actions import NameForm, PairingNumberForm, RejoinForm
from sessions_app.models import Session
from sessions_app.queries import devices
from sessions_app.rules.names import NAME_LIMIT, fold_name
from sessions_app.services import seats
from sessions_app.views.access import go_to, host_page, is_htmx, public_page, remembers_device
from sessions_app.views.confirming import REFUSED, get_or_post, posted
from sessions_app.views.feed import POLL_WAIT_MS
from sessions_app.views.joining import board_url


@get_or_post
@remembers_device
@public_page
def rejoin(request: HttpRequest, session: Session) -> HttpResponse:
    form = RejoinForm(posted(request))
    if form.is_valid():
        typed, device = form.cleaned_data["rejoin_code"], devices.device_of(request)
        keys = _guess_keys(request, codes.normalize(typed))
        try:
            throttle.check("rejoin", *keys)
            entry = seats.rejoin(session, device, typed)
        except throttle.Throttled as throttled:
            form.add_error("rejoin_code", ValidationError(str(throttled), "throttled"))
        except Refused as refusal:
            throttle.record("rejoin", *keys)
            form.add_error("rejoin_code", str(refusal))
        else:
            return redirect(board_url(entry.session, entry))
    pairing_form = NameForm(initial={"name": request.GET.get("name", "")})
    context = {"session": session, "form": form, "pairing_form": pairing_form}
    return render(request, "sessions/rejoin.html", context, status=form_status(form))


@get_or_post
@remembers_device
@public_page
def pair(request: HttpRequest, session: Session) -> HttpResponse:
    """Ask for a seat by name, then show the pairing number until a host approves it."""
    device = devices.device_of(request)
    form = NameForm(posted(request))
    if form.is_valid():
        name = form.cleaned_data["name"]
        keys = _guess_keys(request, fold_name(name), prefix=NAME_LIMIT)
        try:
            throttle.check("pairing request", *keys)
            throttle.record("pairing request", *keys)
            seats.request_pairing(session, device, name)
        except throttle.Throttled as throttled:
            form.add_error("name", ValidationError(str(throttled), "throttled"))
        except Refused as refusal:
            form.add_error("name", str(refusal))
        else:
            return redirect("sessions:pair", session.code)
    pairing = (
        None if form.is_bound else seats.waiting_pairings(session).filter(device=device).first()
    )
    if not form.is_bound and not pairing and (held := devices.held_entries(session, device)):
        return go_to(request, board_url(session, held[0]))
    if is_htmx(request):
        if pairing is None:
            return go_to(request, request.path)
        return HttpResponse(status=204, headers={"X-Poll-Wait": POLL_WAIT_MS})
    context = {"session": session, "form": form, "pairing": pairing}
    return render(request, "sessions/pair.html", context, status=form_status(form))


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
                entry = seats.approve_pairing(session, host, number)
                messages.success(request, f"{entry.name} has their seat back.")
                return redirect(session.dashboard_url)
            pairing = seats.find_pairing(session, number)
        except throttle.Throttled as throttled:
            form.add_error("number", ValidationError(str(throttled), "throttled"))
        except Refused as refusal:
            throttle.record("pairing", str(host.pk))
            form.add_error("number", str(refusal))
    context = {"session": session, "form": form, "pairing": pairing}
    template = "sessions/approve_pairing.html"
    return render(request, template, context, status=form_status(form))


@get_or_post
@remembers_device
@public_page
def seat_link(request: HttpRequest, session: Session, token: str) -> HttpResponse:
    """The GET is the same for any token, because chat apps fetch links to preview them."""
    error = ""
    if request.method == "POST":
        try:
            entry = seats.redeem_link(devices.device_of(request), token)
        except Refused as refusal:
            error = str(refusal)
        else:
            return redirect(board_url(entry.session, entry))
    context = {"session": session, "error": error}
    return render(request, "sessions/seat_link.html", context, status=REFUSED if error else 200)


def _guess_keys(request: HttpRequest, guess: str, prefix: int = 2) -> tuple[str, str]:
    """Who is guessing, without counting a whole club's Wi-Fi as one person.

    One key is the device. A guesser can drop its cookie, so the other is the address with the
    start of the guess, which bounds their tries yet seldom touches a neighbour.
    """
    return devices.device_of(request), f"{throttle.client_address(request)} {guess[:prefix]}"
