"""The site's error pages."""

import logging
import sys

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

_log = logging.getLogger("battleship.request")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooManyFieldsSent | TooManyFilesSent):
        advice = "That form held more fields than any form here has. Go back and reload the page."
    else:
        advice = "The request arrived damaged. Go back, reload the page and try again."
    return _plain(400, "That did not come through", advice)


def unknown_host(request: HttpRequest) -> HttpResponse:
    host = request.META.get("HTTP_HOST", "")[:100]
    advice = "set BATTLESHIP_PUBLIC_URL to the address that players use, and restart."
    _log.warning("Refused a request for the host name %r: if it is yours, %s", host, advice)
    sentence = f"This site does not answer to the name {host}: if you run it, {advice}"
    return _plain(400, "Unknown address", sentence, home=settings.PUBLIC_URL)


def too_large(request: HttpRequest) -> HttpResponse:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
    advice = f"A form or an upload can hold {limit} MB at most. Go back and send less."
    return _plain(413, "That is too large", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render(request, "403.html", {"reason": str(exception)}, status=403)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    has_cookie = settings.CSRF_COOKIE_NAME in request.COOKIES
    return render(request, "403_csrf.html", {"has_cookie": has_cookie}, status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Our views raise Http404 with a sentence; Django's own reasons are for developers.
    reason = exception.args[0] if exception.args else ""
    ours = isinstance(reason, str) and reason.endswith(".") and "given query" not in reason
    return render(request, "404.html", {"reason": reason if ours else ""}, status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return unavailable()
    advice = "The fault is ours, and it is in the server's log. Go back and try again."
    return _plain(500, "Something went wrong", advice)


def unavailable() -> HttpResponse:
    advice = (
        "The site cannot reach its records, or has no room to add to them. Nothing that it "
        "has already confirmed is lost. Try again in a moment."
    )
    response = _plain(503, "Stand by", advice)
    response["Retry-After"] = "5"
    return response


def _plain(status: int, heading: str, advice: str, home: str = "/") -> HttpResponse:
    """A page that needs no database, session or host name: any of them may be the trouble."""
    context = {"status": status, "heading": heading, "advice": advice, "home": home}
    return HttpResponse(render_to_string("error.html", context), status=status)
