"""The site's error pages. Django draws 403.html and 404.html by itself."""

import logging
import sys
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

_log = logging.getLogger("battleship.request")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooManyFieldsSent | TooManyFilesSent):
        advice = _(
            "That form held more fields than any form here has. Go back and reload the page."
        )
    else:
        advice = _("The request arrived damaged. Go back, reload the page and try again.")
    return _plain(400, _("That did not come through"), advice)


def unknown_host(request: HttpRequest) -> HttpResponse:
    host = request.META.get("HTTP_HOST", "")[:100]
    _log.warning(
        "Refused a request for the host name %r: if it is yours, restart with the address that "
        "players use in --url or BATTLESHIP_PUBLIC_URL.",
        host,
    )
    advice = _(
        "This site does not answer to the name %(host)s: if you run it, restart it with the "
        "address that players use in --url or BATTLESHIP_PUBLIC_URL."
    )
    return _plain(400, _("Unknown address"), advice % {"host": host}, home=settings.PUBLIC_URL)


def refused_body(status: int) -> HttpResponse:
    """For a form that was too large, too slow, or one upload too many."""
    if status == HTTPStatus.REQUEST_TIMEOUT:
        advice = _(
            "The form took too long to arrive, so nothing was changed. Go back and send it again."
        )
        return _plain(status, _("That did not all arrive"), advice)
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        advice = _(
            "Too many uploads are arriving at once, so nothing was changed. Try again in a minute."
        )
        response = _plain(status, _("The server is busy"), advice)
        response["Retry-After"] = "60"
        return response
    advice = _("A form or an upload can hold %(size)d MB at most. Go back and send less.")
    size = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
    return _plain(status, _("That is too large"), advice % {"size": size})


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    has_cookie = settings.CSRF_COOKIE_NAME in request.COOKIES
    return render(request, "403_csrf.html", {"has_cookie": has_cookie}, status=403)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return _unavailable()
    advice = _("The fault is ours, and it is in the server's log. Go back and try again.")
    return _plain(500, _("Something went wrong"), advice)


def _unavailable() -> HttpResponse:
    advice = _(
        "The site cannot reach its records, or has no room to add to them. Nothing that it "
        "has already confirmed is lost. Try again in a moment."
    )
    response = _plain(503, _("Stand by"), advice)
    response["Retry-After"] = "5"
    return response


def _plain(status: int, heading: str, advice: str, home: str = "/") -> HttpResponse:
    """A page that needs no database, session or host name, as any of them may be the trouble."""
    context = {"status": int(status), "heading": heading, "advice": advice, "home": home}
    return HttpResponse(render_to_string("error.html", context), status=status)
