"""Pages that a whole crowd opens at once, and that differ between readers only in a few words.

Such a page is drawn once as a *blank*, which has a mark in place of each of those words. The blank
is drawn for nobody, so a word that a template takes from elsewhere can be missing, but never
another reader's.
"""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import conditional_escape

from common.cache import BoundedCache
from sessions_app.live.page_cache import as_nobody, has_own_frame, key_of
from sessions_app.models import Session

# By name. The template prints each as it is, with no filter and under no condition of its own.
Words = Mapping[str, str]

# It stands on both sides of a word's name. It is random, so that no host's text can contain it.
_MARK = secrets.token_hex(16)
_blanks: BoundedCache[tuple[object, ...], list[str]] = BoundedCache(size=128)


def fill_in_blank(
    request: HttpRequest,
    session: Session,
    template: str,
    context_with: Callable[[Words], dict[str, Any]],
    words: Words,
) -> HttpResponse:
    """What `render` would give for `context_with(words)`, which must use nothing else of a reader.

    Any event but a join outdates the blank.
    """
    if has_own_frame(request) or session.is_tryout:
        return render(request, template, context_with(words))
    words = {**words, "csrf_token": get_token(request)}

    def draw() -> list[str]:
        marks = {name: f"{_MARK}{name}{_MARK}" for name in words}
        context = {**context_with(marks), "csrf_token": marks["csrf_token"]}
        with as_nobody(request) as anonymous:
            return render_to_string(template, context, anonymous).split(_MARK)

    version = (session.pk, session.epoch, session.dashboard_revision - session.joins)
    pieces = _blanks.get(key_of(request), draw, version).copy()
    pieces[1::2] = [conditional_escape(words[name]) for name in pieces[1::2]]
    return HttpResponse("".join(pieces))
