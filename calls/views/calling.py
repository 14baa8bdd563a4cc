"""Making and undoing calls. A GET shows the words to say; only a POST commits."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.models import User
from calls.models import Call
from calls.queries import advice
from calls.queries.position import Position
from calls.reports import on_air
from calls.services import calling, playoffs, vouchers
from calls.views.access import host_page
from calls.views.dashboard import answer, answer_with_update, call_totals
from common.errors import Refused
from fleets.coordinates import Coordinate
from sessions_app.models import Session
from sessions_app.views.access import is_htmx
from sessions_app.views.confirming import Question, confirm, get_or_post


@get_or_post
@host_page
def call(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    if request.method != "POST":
        return _preview_call(request, session)
    typed, move, voucher = (
        request.POST.get(name, "") for name in ("coordinate", "move", "voucher")
    )
    try:
        if request.POST.get("draw") and not typed:
            calling.draw_call(session, host, move)
        else:
            calling.make_call(session, host, typed, move, voucher)
    except Refused as refusal:
        context = {"error": refusal, "typed": typed}
        return answer_with_update(request, session, "ready", refused=True, **context)
    return _moved(request, session)


def undo(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    try:
        if request.method == "POST":
            calling.undo_call(session, host, request.POST.get("move", ""))
            return _moved(request, session)
        play = Position(session)
        last = calling.check_undo(session, play.history)
    except Refused as refusal:
        return answer_with_update(request, session, "ready", refused=True, error=refusal)
    undoing = {"call": last, "move": play.history.move, "words": on_air.correction(play, last)}
    return answer(request, session, "ready", undoing=undoing)


@require_safe
@host_page
def recommendation(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    try:
        calling.require_calling(session)
    except Refused:
        return answer(request, session, "advice")
    play = Position(session)
    if not play.active:  # The call that ended the game landed just now.
        return answer(request, session, "advice")
    recommended = advice.recommendation_for(play)
    context = {
        **_proposal(play, recommended.coordinate, Call.Source.RECOMMENDED),
        "reason": recommended.reason,
        "heat": advice.heat_levels(play, recommended),
    }
    return answer(request, session, "advice", advice=context)


@require_safe
@host_page
def history(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    play = Position(session)
    context = {"session": session, "recent": call_totals(play, play.history.calls)}
    return render(request, "calls/history.html", context)


@require_safe
@host_page
def recap(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    play, typed = Position(session), request.GET.get("from", "").strip() or "1"
    calls = len(play.history)
    if not (typed.isdecimal() and len(typed) <= 3 and 1 <= int(typed) <= calls):
        error = f"Give a call number from 1 to {calls}." if calls else "No call has been made yet."
        return answer(request, session, "ready", refused=True, error=error)
    return answer(request, session, "ready", recap=on_air.recap(play, int(typed)))


@get_or_post
@host_page
def playoff(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    question = Question(
        "Start the playoff?",
        "This session closes with no winner. The fleets that its final call sank play again.",
        "Start the playoff",
    )
    return confirm(
        request, session, question, lambda data: playoffs.start_playoff(session, host, data["move"])
    )


def _preview_call(request: HttpRequest, session: Session) -> HttpResponse:
    play, typed = Position(session), request.GET.get("coordinate", "")
    try:
        if "draw" in request.GET:
            drawn = calling.check_draw(play)
            ready = _proposal(play, drawn, Call.Source.RANDOM)
        else:
            chosen = calling.check_call(play, typed)
            ready = _proposal(play, chosen, Call.Source.CHOSEN)
    except Refused as refusal:
        return answer(request, session, "ready", refused=True, error=refusal, typed=typed)
    return answer(request, session, "ready", ready=ready, typed=typed)


def _proposal(play: Position, coordinate: Coordinate, source: Call.Source) -> dict[str, Any]:
    move = play.history.move
    return {
        "coordinate": coordinate,
        "move": move,
        "source": source,
        "voucher": vouchers.issue(play.session, move, coordinate, source),
        "words": on_air.call(len(play.history) + 1, coordinate),
    }


def _moved(request: HttpRequest, session: Session) -> HttpResponse:
    if not is_htmx(request):
        return redirect(session.dashboard_url)
    return answer_with_update(request, session, "ready")
