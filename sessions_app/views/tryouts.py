"""Play now (R25)."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language

from accounts.domain import throttle
from common import refusals
from common.refusals import form_status
from sessions_app.domain import devices, tryouts
from sessions_app.forms.creation import TryoutForm
from sessions_app.views.access import remembers_device
from sessions_app.views.confirming import get_or_post, posted

# Within the throttle's window. A device can drop its cookie, and a whole hall may share an address.
_STARTS_FOR_AN_ADDRESS = 100


@get_or_post
@remembers_device
def play(request: HttpRequest) -> HttpResponse:
    form = TryoutForm(posted(request))
    if form.is_valid():
        device, mode = devices.device_of(request), form.cleaned_data["mode"]
        if session := tryouts.resumable(device, mode):
            return redirect(session.board_url)
        limits = {
            device: throttle.USUAL_LIMIT,
            throttle.client_address(request): _STARTS_FOR_AN_ADDRESS,
        }
        with refusals.shown_on(form), throttle.rationed("try-out", limits):
            return redirect(tryouts.start(device, mode, get_language()).board_url)
    return render(request, "sessions/play.html", {"form": form}, status=form_status(form))
