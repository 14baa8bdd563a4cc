"""Choosing the language of each request."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.utils import translation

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

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        match = request.resolver_match
        if not (match and match.view_name == "sessions:live"):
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


def _chosen(request: HttpRequest) -> str:
    code = request.GET.get("lang", "")
    return code if code in dict(settings.LANGUAGES) else ""
