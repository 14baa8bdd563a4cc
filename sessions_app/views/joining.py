"""The announcement page, and joining."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.domain import throttle
from accounts.models import User
from common import refusals
from common.refusals import form_status
from common.words import number
from sessions_app.domain import devices, joining, lookups, names
from sessions_app.domain.joining import Offer, Visitor, offer_to, visitor_of
from sessions_app.forms.roster import JoinForm
from sessions_app.live.blanks import Words, fill_in_blank
from sessions_app.models import Session
from sessions_app.views.access import public_page, remembers_device
from sessions_app.views.boards import board_url
from sessions_app.views.confirming import ask_if_same_person, get_or_post

# Within the throttle's window. It leaves room for a tablet that is passed round a hall.
_JOINS_FOR_A_DEVICE = 30
_TEMPLATE = "sessions/announcement.html"


@require_safe
@remembers_device
@public_page
def announcement(request: HttpRequest, session: Session) -> HttpResponse:
    visitor = _visitor(request, session)
    offer = offer_to(visitor, session)
    if not offer.may_join or visitor.entries or visitor.absence or offer.names_to_choose:
        context = _context(request, session, JoinForm(None, session), visitor, offer)
        return render(request, _TEMPLATE, context)

    def context_with(words: Words) -> dict[str, Any]:
        form, named = JoinForm(None, session), replace(offer, name=words["name"])
        return {**_context(request, session, form, Visitor(), named), "players": words["players"]}

    words = {"name": offer.name, "players": number(offer.players)}
    return fill_in_blank(request, session, _TEMPLATE, context_with, words)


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
            return HttpResponseRedirect(board_url(session, entry))
        if isinstance(attempt.refusal, names.NameTaken):
            taken_name = attempt.refusal.name
    return _page(request, session, form, taken_name)


def _page(
    request: HttpRequest, session: Session, form: JoinForm, taken_name: str = ""
) -> HttpResponse:
    visitor = _visitor(request, session)
    context = _context(request, session, form, visitor, offer_to(visitor, session))
    context["taken_name"] = taken_name
    return render(request, _TEMPLATE, context, status=form_status(form))


def _visitor(request: HttpRequest, session: Session) -> Visitor:
    is_known = not devices.is_newcomer(request)
    return visitor_of(session, devices.device_of(request)) if is_known else Visitor()


def _context(
    request: HttpRequest, session: Session, form: JoinForm, visitor: Visitor, offer: Offer
) -> dict[str, Any]:
    form.initial["name"] = offer.name
    is_host = isinstance(request.user, User) and session.is_hosted_by(request.user)
    return {
        "session": session,
        "form": form,
        "visitor": visitor,
        "offer": offer,
        "players": number(offer.players),
        "host_may_not_play": is_host and not session.game.hosts_may_play and not session.practice,
        # An open page moves on to a restart or playoff. One that is opened later stays readable.
        "follow": "" if session.next_session() else session.board_url,
        "options": session.game.describe_options(session),
        **(session.game.watch_context(session) if session.is_locked else {}),
    }
