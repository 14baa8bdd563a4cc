"""The announcement page, and joining."""

import secrets
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from accounts.domain import throttle
from accounts.models import User
from common import refusals
from common.cache import BoundedCache
from common.refusals import form_status
from common.words import number
from sessions_app.domain import devices, joining, lookups, names
from sessions_app.domain.joining import Offer, Visitor, offer_to, visitor_of
from sessions_app.forms.roster import JoinForm
from sessions_app.models import Session
from sessions_app.views.access import public_page, remembers_device
from sessions_app.views.boards import board_url
from sessions_app.views.confirming import ask_if_same_person, get_or_post

# Within the throttle's window. It leaves room for a tablet that is passed round a hall.
_JOINS_FOR_A_DEVICE = 30
_TEMPLATE = "sessions/announcement.html"
# Random, so that no host's text can contain one.
_MARKERS = {name: secrets.token_hex(16) for name in ("csrf_token", "players", "name")}
_blanks: BoundedCache[tuple[object, ...], str] = BoundedCache(size=64)


@require_safe
@remembers_device
@public_page
def announcement(request: HttpRequest, session: Session) -> HttpResponse:
    visitor = _visitor(request, session)
    offer = offer_to(visitor, session)
    is_personal = visitor.entries or visitor.absence or offer.names_to_choose
    if offer.may_join and not is_personal and not _has_own_frame(request):
        return _page_for_the_crowd(request, session, offer)
    context = _context(request, session, JoinForm(None, session), visitor, offer)
    return render(request, _TEMPLATE, context)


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
        "watch_template": session.game.watch_template,
        **(session.game.watch_context(session) if session.is_locked else {}),
    }


def _page_for_the_crowd(request: HttpRequest, session: Session, offer: Offer) -> HttpResponse:
    """The announcement for a visitor who has not joined, made from one cached rendering.

    That rendering has placeholders for the CSRF token, the number of players and the suggested
    name, so nothing personal is cached. Any event but a join outdates it. Drawing the page for
    each visitor adds about 4 ms to a join, which is 4 seconds for the last of a thousand.
    """

    def make_blank() -> str:
        marked = replace(offer, name=_MARKERS["name"])
        context = _context(request, session, JoinForm(None, session), Visitor(), marked)
        return render_to_string(_TEMPLATE, context | _MARKERS, request)

    key = (request.build_absolute_uri(), get_language(), "HX-Request" in request.headers)
    version = (session.pk, session.epoch, session.dashboard_revision - session.joins)
    page = _blanks.get(key, make_blank, version)
    values = {
        "csrf_token": get_token(request),
        "players": number(offer.players),
        "name": offer.name,
    }
    for name, value in values.items():
        page = page.replace(_MARKERS[name], escape(value))
    return HttpResponse(page)


def _has_own_frame(request: HttpRequest) -> bool:
    """Whether the page may have a signed-in host's menu, or a message."""
    return bool(request.COOKIES.keys() & {settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name})
