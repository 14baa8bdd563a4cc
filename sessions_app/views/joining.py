"""The announcement page, and joining."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.domain import throttle
from accounts.models import User
from common import refusals
from common.refusals import form_status
from common.words import number
from sessions_app.domain import devices, joining, lookups, names
from sessions_app.domain.joining import Visitor, offer_to, visitor_of
from sessions_app.forms.roster import JoinForm
from sessions_app.models import Session
from sessions_app.views.access import public_page, remembers_device
from sessions_app.views.boards import board_url
from sessions_app.views.confirming import ask_if_same_person, get_or_post

# Within the throttle's window. It leaves room for a tablet that is passed round a hall.
_JOINS_FOR_A_DEVICE = 30


@require_safe
@remembers_device
@public_page
def announcement(request: HttpRequest, session: Session) -> HttpResponse:
    return _page(request, session, JoinForm(None, session))


@get_or_post
@remembers_device
@public_page
def join(request: HttpRequest, session: Session) -> HttpResponse:
    if request.method != "POST":
        return redirect(session)
    form, taken_name = JoinForm(request.POST, session), ""
    if form.is_valid():
        device = devices.device_of(request)
        # A device's first join is never counted, nor is an address: a whole hall may share it.
        limits = {device: _JOINS_FOR_A_DEVICE} if lookups.has_played(device) else {}
        with refusals.shown_on(form, "name") as attempt:
            try:
                with throttle.rationed(f"join {session.code}", limits):
                    entry = joining.join(session, device, **form.cleaned_data)
            except names.NameIsKnown as known:
                again = session.get_absolute_url()
                return ask_if_same_person(request, session, known.player, form, request.path, again)
            return redirect(board_url(session, entry))
        if isinstance(attempt.refusal, names.NameTaken):
            taken_name = attempt.refusal.name
    return _page(request, session, form, taken_name)


def _page(
    request: HttpRequest, session: Session, form: JoinForm, taken_name: str = ""
) -> HttpResponse:
    is_known = not devices.is_newcomer(request)
    visitor = visitor_of(session, devices.device_of(request)) if is_known else Visitor()
    offer = offer_to(visitor, session)
    form.initial["name"] = offer.name
    is_host = isinstance(request.user, User) and session.is_hosted_by(request.user)
    context = {
        "session": session,
        "form": form,
        "taken_name": taken_name,
        "visitor": visitor,
        "offer": offer,
        "players": number(offer.players),
        "host_may_not_play": is_host and not session.game.hosts_may_play and not session.practice,
        # An open page moves on to a restart or playoff. One that is opened later stays readable.
        "follow": "" if session.next_session() else session.board_url,
        "options": session.game.describe_options(session),
        "watch_template": session.game.watch_template,
        **(session.game.watch_context(session) if session.is_locked else {}),
    }
    return render(request, "sessions/announcement.html", context, status=form_status(form))
