"""Public pages that are built once for each language and state of a session, and then shared.

Everybody opens Results at the same moment. A page that is shared is built from a request with no
cookies and no user, so nothing personal can get into it.
"""

import gzip
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import get_language

from common.cache import BoundedCache
from sessions_app.domain.nights import night_of
from sessions_app.models import Session

View = Callable[..., HttpResponse]
Draw = Callable[[HttpRequest], HttpResponse]


@dataclass(frozen=True)
class _Page:
    status: int
    headers: dict[str, str]
    content: bytes
    gzipped: bytes


# All that a shared page may read from its address. The rest is dropped: some chat apps add a
# tracking code that differs for each reader.
_PARAMETERS = ("call", "page", "part", "q", "round", "rounds")

_pages: BoundedCache[tuple[object, ...], _Page] = BoundedCache(size=256)
# Searches and later pages are endless, so they are kept apart and cannot push the others out.
_variants: BoundedCache[tuple[object, ...], _Page] = BoundedCache(size=128)
# A full roster's record takes about 12 MB.
_files: BoundedCache[tuple[object, ...], _Page] = BoundedCache(size=8)


def shared_page(view: View) -> View:
    """For `view(request, session)`, if it shows only the session's night and not the clock."""

    @wraps(view)
    def serve(request: HttpRequest, session: Session, **kwargs: Any) -> HttpResponse:
        if session.is_tryout:  # It has one reader.
            return view(request, session, **kwargs)
        return shared_answer(request, _state_of(session), lambda r: view(r, session, **kwargs))

    return serve


def shared_answer(request: HttpRequest, state: object, draw: Draw) -> HttpResponse:
    """The page at this address, which is drawn again only when `state` has changed."""
    if request.method not in ("GET", "HEAD") or has_own_frame(request):
        return draw(request)
    cache = _variants if _query_of(request) else _pages
    return _answer(request, cache.get(key_of(request), lambda: _build(request, draw), state))


def shared_file(view: View) -> View:
    """For a download that is the same for everybody, hosts included."""

    @wraps(view)
    def serve(request: HttpRequest, session: Session, **kwargs: Any) -> HttpResponse:
        if session.is_tryout:
            return view(request, session, **kwargs)
        key = (view, session.pk, *kwargs.values(), get_language())
        draw = partial(view, session=session, **kwargs)
        return _answer(request, _files.get(key, lambda: _build(request, draw), _state_of(session)))

    return serve


def has_own_frame(request: HttpRequest) -> bool:
    """Whether the page may have a signed-in host's menu, or a message, and so cannot be shared."""
    return bool(request.COOKIES.keys() & {settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name})


def key_of(request: HttpRequest) -> tuple[object, ...]:
    """All that a shared page may know of who asks for it."""
    address = request.build_absolute_uri(request.path)
    wants_fragment = request.headers.get("HX-Request") == "true"  # As django-htmx reads it.
    return address, _query_of(request), get_language(), wants_fragment


@contextmanager
def as_nobody(request: HttpRequest) -> Iterator[HttpRequest]:
    """The request without its cookies and user, from which to draw what will be shared."""
    anonymous = copy(request)
    anonymous.COOKIES, anonymous.user = {}, AnonymousUser()
    anonymous.META = {k: v for k, v in request.META.items() if "COOKIE" not in k}
    anonymous.META["QUERY_STRING"] = query = _query_of(request)
    anonymous.GET = QueryDict(query)
    vars(anonymous).pop("headers", None)
    yield anonymous
    assert "CSRF_COOKIE" not in anonymous.META, "A form's token cannot be shared."


def _state_of(session: Session) -> list[tuple[object, ...]]:
    """Every event raises `dashboard_revision`. Results also tell of the night's other games."""
    return [
        (game.pk, game.epoch, game.dashboard_revision, game.deadline_has_passed)
        for game in night_of(session)
    ]


def _query_of(request: HttpRequest) -> str:
    return urlencode({name: request.GET[name] for name in _PARAMETERS if name in request.GET})


def _build(request: HttpRequest, draw: Draw) -> _Page:
    with as_nobody(request) as anonymous:
        response = draw(anonymous)
    content = response.content
    return _Page(response.status_code, dict(response.items()), content, gzip.compress(content, 6))


def _answer(request: HttpRequest, page: _Page) -> HttpResponse:
    headers = {**page.headers, "Vary": "Accept-Encoding"}
    if re.search(r"\bgzip\b", request.headers.get("Accept-Encoding", "")):
        headers["Content-Encoding"] = "gzip"
        return HttpResponse(page.gzipped, status=page.status, headers=headers)
    return HttpResponse(page.content, status=page.status, headers=headers)
