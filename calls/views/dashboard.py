"""The organizer's dashboard, after the lock."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from calls.forms import SLOWEST_PACE, VerifyForm
from calls.queries import host_view
from calls.queries.cards import count_unprinted
from calls.queries.lengths import USUAL_PACE
from calls.queries.playoffs import contenders
from calls.queries.position import Position
from calls.queries.timing import timing_of
from calls.reports import on_air
from calls.reports.review import calls_grid
from sessions_app.models import Session
from sessions_app.queries.search import page_of
from sessions_app.views.access import is_htmx, refusal_page
from sessions_app.views.confirming import REFUSED

_TEMPLATE = "calls/dashboard.html"
_RECENT_CALLS = 6
_FLEETS_A_PAGE = 20


def dashboard(request: HttpRequest, session: Session, **extra: Any) -> HttpResponse:
    play = Position(session)
    context = {
        **_live_context(request, play),
        "grid": calls_grid(play.history.calls, interactive=play.allows_choosing),
        "verify_form": VerifyForm(),
        "usual_pace": USUAL_PACE,
        "slowest_pace": SLOWEST_PACE,
    }
    return render(request, _TEMPLATE, context | extra)


def update(request: HttpRequest, session: Session) -> HttpResponse:
    return render(request, f"{_TEMPLATE}#update", _live_context(request, Position(session)))


def answer(
    request: HttpRequest, play: Position, part: str, *, refused: bool = False, **context: Any
) -> HttpResponse:
    """One part of the dashboard for htmx, or the whole page around it for a plain form."""
    session = play.session
    if is_htmx(request):
        context |= {"session": session, "play": play}
        response = render(request, f"{_TEMPLATE}#{part}", context)
    elif session.is_locked:
        response = dashboard(request, session, **context)
    else:
        return refusal_page(request, _("The game has not started. Lock the roster first."), REFUSED)
    response.status_code = REFUSED if refused else 200
    return response


def answer_with_update(
    request: HttpRequest, session: Session, part: str, *, refused: bool = False, **context: Any
) -> HttpResponse:
    """The answer to a POST, which brings the rest of the dashboard up to date with it."""
    session.refresh_from_db()
    play = Position(session)
    response = answer(request, play, part, refused=refused, **context)
    if is_htmx(request) and session.is_locked:
        live = _live_context(request, play)
        response.write(render(request, f"{_TEMPLATE}#update", live).content)
        response["X-Revision"] = session.dashboard_revision
    return response


def _live_context(request: HttpRequest, play: Position) -> dict[str, Any]:
    session, history = play.session, play.history
    outcome, successor = session.outcome(), session.next_session()
    asked = request.POST if request.method == "POST" else request.GET
    page = page_of(session, asked.get("q", ""), asked.get("page"), _FLEETS_A_PAGE)
    return {
        "session": session,
        "play": play,
        "history": history,
        "called": " ".join(str(coordinate) for coordinate in history.called),
        "say": on_air.say_now(play, outcome, successor),
        "timing": timing_of(play, outcome),
        "outcome": outcome,
        "can_call": play.takes_calls(outcome),
        "contenders": play.name_some(contenders(play, outcome)),
        "successor": successor,
        "recent": host_view.call_totals(play, history.calls[-_RECENT_CALLS:]),
        "query": asked.get("q", ""),
        "page": page,
        "fleets": host_view.fleet_statuses(play, page),
        "to_verify": host_view.to_verify(play),
        "unprinted": count_unprinted(play),
    }
