"""Which seats a browser holds.

A browser keeps one random cookie for all its seats. The database has only the cookie's digest,
which owes nothing to the site's secret key, so seats outlive a restore on another machine.
"""

import hashlib
import re
import secrets
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from sessions_app.domain import lookups
from sessions_app.models import Session

COOKIE = "battleship_device"
_COOKIE_AGE = 400 * 24 * 60 * 60  # The most that browsers allow.
_MOST_CLOSED = 10


class MyGame(NamedTuple):
    session: Session
    names: list[str]  # Those under which the device plays it.


def device_of(request: HttpRequest) -> str:
    """The browser's identity. A browser without one gets it, if `remember` sees the response."""
    return device_with(_token(request))


def device_with(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def is_newcomer(request: HttpRequest) -> bool:
    """Whether the browser came with no identity, and so can hold no seat."""
    return _token(request) not in request.headers.get("Cookie", "")


def remember(request: HttpRequest, response: HttpResponse) -> None:
    response.set_cookie(
        COOKIE,
        _token(request),
        max_age=_COOKIE_AGE,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def games_on(device: str) -> list[MyGame]:
    """The unclosed games, the newest first, and then the last game of each other seat."""
    played = lookups.seats_played(device)
    last_games = {each.seat_id: each.session_id for each in reversed(played)}.values()
    theirs = Session.objects.filter(pk__in={each.session_id for each in played})
    theirs = theirs.filter(marked_for_deletion=False).with_status().order_by("-pk")
    closed = theirs.filter(pk__in=list(last_games)).exclude(closed_at=None)
    sessions = [*theirs.filter(closed_at=None), *closed[:_MOST_CLOSED]]
    Session.load_parents(sessions)
    return [
        MyGame(session, [each.name for each in played if each.session_id == session.pk])
        for session in sessions
    ]


def _token(request: HttpRequest) -> str:
    if not re.fullmatch(r"[\w-]{43}", request.COOKIES.get(COOKIE, ""), re.ASCII):
        request.COOKIES[COOKIE] = secrets.token_urlsafe(32)
    return request.COOKIES[COOKIE]
