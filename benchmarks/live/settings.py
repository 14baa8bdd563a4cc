"""The site's own settings, and a header on each page that says how many queries it made."""

from collections.abc import Callable
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse

from battleship_site.settings import *  # noqa: F403
from battleship_site.settings import MIDDLEWARE

Handler = Callable[[HttpRequest], HttpResponse]

# Below the static files, which make none.
MIDDLEWARE.insert(
    MIDDLEWARE.index("django.contrib.sessions.middleware.SessionMiddleware"),
    f"{__name__}.count_queries",
)


def count_queries(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.endswith("/live/"):  # The feed's size is measured, so it gains no header.
            return get_response(request)
        queries = 0

        def count(execute: Callable[..., Any], *arguments: Any) -> Any:
            nonlocal queries
            queries += 1
            return execute(*arguments)

        with connection.execute_wrapper(count):
            response = get_response(request)
        response["X-Queries"] = queries
        return response

    return middleware
