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
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path
from django.utils.http import escape_leading_slashes

from battleship_site import errors
from battleship_site.server.wsgi import REFUSAL

Handler = Callable[[HttpRequest], HttpResponse]

_FEED = re.compile(r"/g/[^/]+/live/")
_log = logging.getLogger("battleship.request")
_YEAR = 365 * 24 * 60 * 60


class LanguageMiddleware(MiddlewareMixin):
    """The reader's choice, or else their browser's. Any address takes the choice as `?lang=de`.

    It replaces Django's `LocaleMiddleware`, which mostly looks for a language in the path.
    """

    def process_request(self, request: HttpRequest) -> None:
        if chosen := _chosen(request):
            request.COOKIES[settings.LANGUAGE_COOKIE_NAME] = chosen
        # Django would translate its half of the admin, and leave ours in English.
        is_admin = request.path_info.startswith("/admin/")
        translation.activate("en" if is_admin else translation.get_language_from_request(request))

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponseBase | None:
        """Take the choice out of a browser's address, or going Back to it would choose again.

        A program may keep no cookie, so it is answered at the address that it asked for.
        """
        is_browsing = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        if not (is_browsing and _chosen(request)) or _is_feed(request):
            return None
        query = request.GET.copy()
        del query["lang"]
        path = escape_leading_slashes(escape_uri_path(request.path))
        return HttpResponseRedirect(f"{path}?{query.urlencode()}" if query else path)

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if not _is_feed(request):
            patch_vary_headers(response, ["Accept-Language"])
            response.headers.setdefault("Content-Language", translation.get_language())
            if chosen := _chosen(request):
                response.set_cookie(
                    settings.LANGUAGE_COOKIE_NAME,
                    chosen,
                    max_age=_YEAR,
                    samesite="Lax",
                    secure=settings.SESSION_COOKIE_SECURE,
                )
        # The thread goes on to other work, which must not inherit this reader's language.
        translation.deactivate()
        return response


def client_address(get_response: Handler) -> Handler:
    """Make REMOTE_ADDR the visitor's address when a trusted proxy brought the request."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if forwarded := request.META.get("HTTP_X_FORWARDED_FOR"):
            peer = request.META.get("REMOTE_ADDR", "")
            request.META["REMOTE_ADDR"] = _first_stranger(peer, forwarded.split(","))
        return get_response(request)

    return middleware


def refuse_early(get_response: Handler) -> Handler:
    """Turn away an unknown host name or an unwanted body before anything reads them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if refuse := _refusal(request):
            # The middleware that chooses the language comes later, and will not be reached.
            with translation.override(translation.get_language_from_request(request)):
                return refuse()
        return get_response(request)

    return middleware


def log_actions(get_response: Handler) -> Handler:
    """Log one line for each POST. Pages, polls and countdowns are too many to log."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path_info.endswith("/due/"):
            return get_response(request)
        started = time.monotonic()
        response = get_response(request)
        elapsed = (time.monotonic() - started) * 1000
        _log.info(
            "POST %s %d %.0f ms", escape_uri_path(request.path), response.status_code, elapsed
        )
        return response

    return middleware


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Django's debugging pages have their styles and scripts inline.
        if not (settings.DEBUG and response.status_code in (404, 500)):
            response.headers.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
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
        if not _is_feed(request):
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


def _is_feed(request: HttpRequest) -> bool:
    return bool(_FEED.fullmatch(request.path_info))


def _chosen(request: HttpRequest) -> str:
    code = request.GET.get("lang", "")
    return code if code and code in dict(settings.LANGUAGES) else ""
