"""Loading the session that an address names, and letting the right people in.

Each decorator turns `view(request, session, ...)` into a view that takes the game code.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import User
from common.errors import Refused
from sessions_app import codes
from sessions_app.domain import devices, lookups
from sessions_app.domain.joining import game_to_watch
from sessions_app.models import Community, Hosted, Session
from sessions_app.signals import ask, code_typed

View = Callable[..., HttpResponse]


class RefusalMiddleware(MiddlewareMixin):
    """A refusal that no form has shown becomes a page of its own."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused):
            return None
        return render(request, "sessions/refusal.html", {"sentence": error}, status=error.status)


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    """A redirect of the whole page, even when htmx asked for a fragment."""
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)


def find_session(typed: str, device: str = "") -> Session | None:
    """By its code or link. A zero and the letter O count as one, but an exact match wins."""
    code = codes.game_code_in(typed)
    folded = codes.fold_code(code)
    session = lookups.session_with(code, device)
    return lookups.session_with_twin_of(folded) if not session and "0" in folded else session


def public_page(view: View) -> View:
    """For anyone: `view(request, session)`. To all but its own device, a try-out does not exist.

    A route that only one game has gives that game's `mode`.
    """

    @wraps(view)
    def load(
        request: HttpRequest, code: str, mode: str | None = None, **kwargs: Any
    ) -> HttpResponse:
        session = find_session(code, devices.device_of(request))
        if session is None:
            return _unknown_code(request, code)
        if mode not in (None, session.mode):
            raise Refused(
                _("%(game)s has no such page.") % {"game": session.game.label}, status=404
            )
        response = view(request, session, **kwargs)
        if session.is_tryout:
            response["Cache-Control"] = "private, no-store"
        return response

    return load


def hosts_only(view: View) -> View:
    """Let in the organizer and co-hosts of a session or series: `view(request, hosted, host)`."""

    @wraps(view)
    def admit(request: HttpRequest, hosted: Hosted, **kwargs: Any) -> HttpResponse:
        host = request.user
        if not isinstance(host, User):
            is_page = request.method == "GET" and not is_htmx(request)
            back = request.get_full_path() if is_page else hosted.dashboard_url
            return go_to(request, redirect_to_login(back).url)
        if not hosted.is_hosted_by(host):
            sentence = _(
                "You are not a host of %(title)s, or are one no longer. Its organizer can add you."
            )
            raise Refused(sentence % {"title": hosted.code}, status=403)
        return view(request, hosted, host, **kwargs)

    return admit


def host_page(view: View) -> View:
    """For the organizer and co-hosts: `view(request, session, host)`."""
    return public_page(hosts_only(view))


def player_page(view: View) -> View:
    """For a device that holds a seat here: `view(request, session, entry)`.

    Where two players share a device, the `player` parameter gives the id of the entry. A board
    that moves on from the game before does not know its new entry, so it sends `seat`. With
    neither, they are led to the announcement, which offers each one's board.
    """

    @wraps(view)
    def admit(request: HttpRequest, session: Session, **kwargs: Any) -> HttpResponse:
        device = devices.device_of(request)
        entries = lookups.entries_on_device(session, device)
        if player := request.POST.get("player") or request.GET.get("player"):
            entries = [entry for entry in entries if str(entry.pk) == player]
        if seat := request.GET.get("seat"):
            entries = [entry for entry in entries if str(entry.seat_id) == seat]
        if len(entries) > 1:
            return go_to(request, session.get_absolute_url())
        if not entries:
            return go_to(request, game_to_watch(session, device).get_absolute_url())
        return view(request, session, entries[0], **kwargs)

    return public_page(admit)


def remembers_device(view: View) -> View:
    """Set the seat cookie. The page with the form does it too, so that a retried POST has it."""

    @wraps(view)
    def remember(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = view(request, *args, **kwargs)
        devices.remember(request, response)
        return response

    return remember


def community(request: HttpRequest) -> dict[str, object]:
    """Lazy, because fragments have no footer and should cost no query for it."""
    return {"community": SimpleLazyObject(Community.load)}


def _unknown_code(request: HttpRequest, code: str) -> HttpResponse:
    # People who have heard a series' code type it into a game's address too.
    if request.method == "GET" and (url := ask(code_typed, code=code)):
        return redirect(url)
    sentences = [
        _("No game has that code. Check it and try again."),
        _(
            "If it worked before, the game has been deleted, or the site has been restored from a "
            "backup that is older than the game. Ask your host where play goes on."
        ),
    ]
    raise Refused(" ".join(sentences), status=404)
