"""What every request and response goes through, beyond Django's own middleware."""

import ipaddress
import logging
import re
import time
from collections.abc import Callable
from functools import partial
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.encoding import escape_uri_path

from battleship_site.server.pages.wsgi import REFUSAL
from battleship_site.web import errors

Handler = Callable[[HttpRequest], HttpResponse]

_FEED = re.compile(r"/g/[^/]+/live/")
_log = logging.getLogger("battleship.request")


def client_address(get_response: Handler) -> Handler:
    """Make REMOTE_ADDR the visitor's address when a trusted proxy brought the request."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if forwarded := request.META.get("HTTP_X_FORWARDED_FOR"):
            peer = request.META.get("REMOTE_ADDR", "")
            request.META["REMOTE_ADDR"] = _first_stranger(peer, forwarded.split(","))
        return get_response(request)

    return middleware


def _first_stranger(peer: str, hops: list[str]) -> str:
    # Each proxy adds on the right who spoke to it. Whatever lies to the left of the first
    # address that we do not trust was written by the visitor.
    try:
        while hops and _is_trusted(peer):
            peer = str(ipaddress.ip_address(hops.pop().strip()))
    except ValueError:
        pass
    return peer


def _is_trusted(peer: str) -> bool:
    address = ipaddress.ip_address(peer)
    address = getattr(address, "ipv4_mapped", None) or address
    return any(address in network for network in settings.TRUSTED_PROXIES)


def refuse_early(get_response: Handler) -> Handler:
    """Turn away an unknown host name or an unwanted body before anything reads them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if refuse := _refusal(request):
            # The middleware that chooses the language comes later, and will not be reached.
            with translation.override(translation.get_language_from_request(request)):
                return refuse()
        return get_response(request)

    return middleware


def _refusal(request: HttpRequest) -> Callable[[], HttpResponse] | None:
    try:
        request.get_host()
    except DisallowedHost:
        return partial(errors.unknown_host, request)
    if status := request.META.get(REFUSAL):
        return partial(errors.refused_body, status)
    if _declared_length(request) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        return partial(errors.refused_body, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    return None


def _declared_length(request: HttpRequest) -> int:
    try:
        return int(request.META.get("CONTENT_LENGTH") or 0)
    except ValueError:
        return 0


def log_actions(get_response: Handler) -> Handler:
    """Log one line for each POST. Pages and polls are too many to log."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return get_response(request)
        started = time.monotonic()
        response = get_response(request)
        elapsed = (time.monotonic() - started) * 1000
        _log.info(
            "POST %s %d %.0f ms", escape_uri_path(request.path), response.status_code, elapsed
        )
        return response

    return middleware


def uncached_by_default(get_response: Handler) -> Handler:
    """Nothing is kept by a browser or a proxy unless its view says that it may be."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def cookieless_feed(get_response: Handler) -> Handler:
    """One answer from the feed goes to many phones, so it may neither see nor set a cookie."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _FEED.fullmatch(request.path_info):
            return get_response(request)
        request.COOKIES = {}
        response = get_response(request)
        response.cookies.clear()
        varies = [name.strip() for name in response.get("Vary", "").split(",")]
        del response["Vary"]
        if kept := [name for name in varies if name and name.lower() != "cookie"]:
            response.headers["Vary"] = ", ".join(kept)
        return response

    return middleware
