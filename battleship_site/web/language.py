"""Choosing the language of each request."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.middleware.locale import LocaleMiddleware
from django.utils import translation
from django.utils.encoding import escape_uri_path
from django.utils.http import escape_leading_slashes

_YEAR = 365 * 24 * 60 * 60


class LanguageMiddleware(LocaleMiddleware):
    """The reader's choice, or else their browser's. Any address takes the choice as `?lang=de`."""

    def process_request(self, request: HttpRequest) -> None:
        if chosen := _chosen(request):
            request.COOKIES[settings.LANGUAGE_COOKIE_NAME] = chosen
        super().process_request(request)
        if request.path_info.startswith("/admin/"):
            # Django would translate its half of the admin, and leave ours in English.
            translation.activate("en")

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
            response = super().process_response(request, response)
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


def _is_feed(request: HttpRequest) -> bool:
    match = request.resolver_match
    return match is not None and match.view_name == "sessions:live"


def _chosen(request: HttpRequest) -> str:
    code = request.GET.get("lang", "")
    return code if code in dict(settings.LANGUAGES) else ""
