"""The dashboard: the lobby until the lock, and then the game's own."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.models import User
from common.addresses import absolute_url
from sessions_app.models import Session
from sessions_app.views.access import host_page
from sessions_app.views.confirming import get_or_post

_NEWEST_SHOWN = 60


@require_safe
@host_page
def dashboard(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    return _page(request, session)


def _page(request: HttpRequest, session: Session) -> HttpResponse:
    if session.fleets_revealed and not session.is_closed:
        return render(request, "sessions/revealed.html", {"session": session})
    if session.is_locked:
        return session.game.dashboard_page(request, session)
    return render(request, "sessions/lobby.html", _lobby_context(request, session))


@require_safe
@host_page
def dashboard_live(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    """The dashboard again, if anything has happened: a join, a claim or an order counts too."""
    response: HttpResponse
    if request.GET.get("layout", session.dashboard_layout) != session.dashboard_layout:
        response = HttpResponseClientRefresh()
    elif request.GET.get("after") == str(session.dashboard_revision):
        response = HttpResponse(status=204)
    else:
        response = _page(request, session)
    response["X-Revision"] = session.dashboard_revision
    return response


@get_or_post
@host_page
def undo(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    return session.game.undo_page(request, session, host)


def _lobby_context(request: HttpRequest, session: Session) -> dict[str, Any]:
    players = session.entries.count()
    unopened = session.entries.filter(opened_board=False, computer=False, paper=False)
    return {
        "session": session,
        "players": players,
        "newest": session.entries.order_by("-pk")[:_NEWEST_SHOWN],
        "unopened": unopened[:_NEWEST_SHOWN],
        "unopened_count": unopened.count(),
        "options": session.game.describe_options(session),
        "url": absolute_url(request, session.get_absolute_url()),
        **session.game.lobby_context(session, players),
    }
