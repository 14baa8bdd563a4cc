"""Making and undoing calls. A GET shows the words to say; only a POST commits."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from calls.domain import calling, on_air, proposals
from calls.domain.host_view import call_totals
from calls.domain.position import Position, shared_position
from calls.views.dashboard import after_action, answer, answer_with_update
from common import refusals
from sessions_app.domain.change import require_hidden_fields
from sessions_app.models import Session
from sessions_app.views.access import host_page
from sessions_app.views.confirming import get_or_post, pause_autopilot


@get_or_post
@host_page
def call(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    if request.method != "POST":
        return _preview_call(request, session)
    with refusals.Attempt() as attempt:
        return after_action(request, session, _make_call(session, host, request.POST))
    context = {"error": attempt.refusal, "typed": request.POST.get("coordinate", "")}
    return answer_with_update(request, session, "ready", refused=True, **context)


def undo(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    with refusals.Attempt() as attempt:
        if request.method == "POST":
            move = request.POST.get("move", "")
            require_hidden_fields(move)
            calling.undo_call(session, host, move)
            return after_action(request, session)
        pause_autopilot(request, session, host, Session.Halt.UNDO)
        session.refresh_from_db()
        position = Position(session)
        last = calling.check_undo(session, position.history)
        words = on_air.correction(position, last)
        undoing = {"call": last, "move": position.history.move, "words": words}
        return answer(request, position, "ready", undoing=undoing)
    return answer_with_update(request, session, "ready", refused=True, error=attempt.refusal)


@require_safe
@host_page
def recommendation(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    position = shared_position(session)
    with refusals.Attempt():
        proposal = proposals.propose_recommendation(position)
        heat = proposals.heat_levels(position, proposals.recommendation_for(position))
        return answer(request, position, "advice", advice=proposal, heat=heat)
    return answer(request, position, "advice")


@require_safe
@host_page
def history(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    position = Position(session)
    context = {
        "session": session,
        "position": position,
        "recent": call_totals(position, position.history.calls),
    }
    return render(request, "calls/history.html", context)


@require_safe
@host_page
def recap(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    position, typed = Position(session), request.GET.get("from", "").strip() or "1"
    calls = len(position.history)
    if not calls:
        return answer(
            request, position, "ready", refused=True, error=_("No call has been made yet.")
        )
    if not (typed.isdecimal() and len(typed) <= 3 and 1 <= int(typed) <= calls):
        error = _("Give a call number from 1 to %(last)s.") % {"last": calls}
        return answer(request, position, "ready", refused=True, error=error)
    return answer(request, position, "ready", recap=on_air.recap(position, int(typed)))


def _make_call(session: Session, host: User, posted: QueryDict) -> Position:
    typed, move = posted.get("coordinate", ""), posted.get("move", "")
    if not typed and posted.get("draw") == "1":
        require_hidden_fields(move)
        return calling.draw_call(session, host, move)
    if not typed and posted.get("recommended") == "1":
        require_hidden_fields(move)
        return proposals.follow_recommendation(session, host, move)
    return calling.make_call(session, host, typed, move, posted.get("voucher", ""))


def _preview_call(request: HttpRequest, session: Session) -> HttpResponse:
    position, typed = Position(session), request.GET.get("coordinate", "")
    with refusals.Attempt() as attempt:
        is_draw = "draw" in request.GET
        ready = (
            proposals.propose_draw(position)
            if is_draw
            else proposals.propose_typed(position, typed)
        )
        words = on_air.call(session, ready.number, ready.coordinate)
        return answer(request, position, "ready", ready=ready, ready_words=words, typed=typed)
    return answer(request, position, "ready", refused=True, error=attempt.refusal, typed=typed)
