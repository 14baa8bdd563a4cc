"""Which seats a browser holds.

A browser keeps one random cookie for all its seats. The database has only the cookie's digest,
which owes nothing to the site's secret key, so seats outlive a restore on another machine.
"""

import hashlib
import re
import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse

COOKIE = "battleship_device"
_COOKIE_AGE = 400 * 24 * 60 * 60  # The most that browsers allow.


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


def _token(request: HttpRequest) -> str:
    if not re.fullmatch(r"[\w-]{43}", request.COOKIES.get(COOKIE, ""), re.ASCII):
        request.COOKIES[COOKIE] = secrets.token_urlsafe(32)
    return request.COOKIES[COOKIE]
