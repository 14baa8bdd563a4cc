"""The organizer's dashboard, after the lock."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import reswap

from calls.domain import aims, host_view, on_air
from calls.domain.cards import count_unprinted
from calls.domain.fleets import calls_grid
from calls.domain.forecasts import USUAL_PACE, timing_of
from calls.domain.playoffs import contenders
from calls.domain.position import Position, shared_position
from calls.forms import SLOWEST_PACE, VerifyForm
from common.errors import Refused
from sessions_app.models import Session
from sessions_app.views.access import is_htmx
from sessions_app.views.confirming import REFUSED

_TEMPLATE = "calls/dashboard.html"
_RECENT_CALLS = 6
_FLEETS_A_PAGE = 20


def dashboard(request: HttpRequest, session: Session, **extra: Any) -> HttpResponse:
    position = shared_position(session)
    context = {
        **_live_context(request, position),
        "verify_form": VerifyForm(),
    }
    return render(request, _TEMPLATE, context | extra)


def answer(
    request: HttpRequest, position: Position, part: str, *, refused: bool = False, **context: Any
) -> HttpResponse:
    """One part of the dashboard for htmx, or the whole page around it for a plain form."""
    session = position.session
    if is_htmx(request):
        context |= {"session": session, "position": position}
        response = render(request, f"{_TEMPLATE}#{part}", context)
    elif session.is_locked:
        response = dashboard(request, session, **context)
    else:
        raise Refused(_("The game has not started. Lock the roster first."))
    response.status_code = REFUSED if refused else 200
    return response


def answer_with_update(
    request: HttpRequest, session: Session, part: str, *, refused: bool = False, **context: Any
) -> HttpResponse:
    """The answer to a POST, which brings the rest of the dashboard up to date with it."""
    session.refresh_from_db()
    return _with_update(request, shared_position(session), part, refused=refused, **context)


def after_action(
    request: HttpRequest, session: Session, position: Position | None = None
) -> HttpResponse:
    """The answer to a POST that went through, and has nothing of its own to say.

    `position` is where the action left the game, if that is known without reading it again.
    """
    if not is_htmx(request):
        return redirect(session.dashboard_url)
    if position:
        response = _with_update(request, position, "ready")
    else:
        response = answer_with_update(request, session, "ready")
    # The preview is left alone, since it may already be that of the next call.
    return reswap(response, "none")


def _with_update(
    request: HttpRequest, position: Position, part: str, **context: Any
) -> HttpResponse:
    response = answer(request, position, part, **context)
    if is_htmx(request) and position.session.is_locked:
        live = _live_context(request, position)
        response.write(render(request, f"{_TEMPLATE}#update", live).content)
        response["X-Revision"] = position.session.dashboard_revision
    return response


def _live_context(request: HttpRequest, position: Position) -> dict[str, Any]:
    session, history = position.session, position.history
    outcome, successor = session.outcome() if position.verdict else None, session.next_session()
    asked = request.POST if request.method == "POST" else request.GET
    found = host_view.find_fleets(position, asked.get("q", ""))
    page = Paginator(found, _FLEETS_A_PAGE).get_page(asked.get("page"))
    return {
        "session": session,
        "position": position,
        "history": history,
        "grid": calls_grid(history.calls, interactive=position.allows_choosing),
        "called": " ".join(str(coordinate) for coordinate in history.called),
        "say": on_air.say_now(position, outcome, successor),
        "timing": timing_of(position, outcome),
        "outcome": outcome,
        "can_call": position.takes_calls(outcome),
        "contenders": position.name_some(contenders(position, outcome)),
        "successor": successor,
        "recent": host_view.call_totals(position, history.calls[-_RECENT_CALLS:]),
        "query": asked.get("q", ""),
        "page": page,
        "fleets": host_view.fleet_statuses(position, page),
        "to_verify": host_view.to_verify(position),
        "aimed": aims.count_aims(position) if position.format.fire else None,
        "usual_pace": USUAL_PACE,
        "slowest_pace": SLOWEST_PACE,
        "unprinted": count_unprinted(position),
    }
