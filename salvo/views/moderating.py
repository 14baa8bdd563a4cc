"""The moderator's moves: publishing, undoing, the deadline, the next round's shots, a draw."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from accounts.models import User
from common.english import list_words
from salvo.forms.moderating import DeadlineForm, NextShotsForm, PublishForm
from salvo.queries import timetable
from salvo.queries.position import Position
from salvo.queries.summaries import describe_verdict, round_status
from salvo.rules import QUIET_ROUNDS_FOR_DRAW, judge
from salvo.rules.bulletin import bulletin_for
from salvo.services import deadlines, rounds
from salvo.services.preconditions import Stale
from salvo.views.access import moderator_page
from sessions_app.engines import engine_for
from sessions_app.forms.actions import ReasonForm
from sessions_app.models import Session
from sessions_app.views.confirming import Question, confirm, get_or_post, posted

_DAY = timedelta(days=1)
_QUICK_EXTENSIONS = {"1 hour": timedelta(hours=1), "6 hours": timedelta(hours=6)}


@dataclass(frozen=True)
class _Detailed(Question):
    details: dict[str, Any] = field(default_factory=dict)


@get_or_post
@moderator_page
def resolve(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    if state.round is None:
        return _over(request, state)
    session = state.session

    def publish(data: dict[str, Any]) -> None:
        try:
            number = rounds.publish(session, host, **data)
        except Stale as refusal:
            # A second click must not land on the next round's preview, a click from publishing it.
            messages.warning(request, str(refusal))
        else:
            messages.success(request, f"Round {number} is published. Copy its post to the forum.")

    what = f"round {state.round_number}"
    question = _Detailed(f"Preview of {what}", "", f"Publish {what}", details=_preview(state))
    form = _next_shots_form(request, state)
    return confirm(request, session, question, publish, form, template="salvo/resolve.html")


def undo(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    latest = engine_for(session.mode).position(session)
    question = Question(
        f"Undo round {latest}?" if latest else "Undo the latest round?",
        "Everybody has seen its results, so its orders stay frozen. You can correct named players’ "
        "orders, which the public log records, and then publish it again. Random shots come out "
        "the same.",
        "Undo the round",
        grave=True,
        done="The round is undone. Correct what was wrong, then publish it again.",
    )
    return confirm(
        request,
        session,
        question,
        lambda data: rounds.undo(session, host, data["reason"], data["move"]),
        ReasonForm(posted(request)),
    )


@get_or_post
@moderator_page
def extend(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    if state.round is None:
        return _over(request, state)
    session, start = state.session, max(state.round.deadline, timezone.now())
    # A day on the wall clock, so that 19:00 stays 19:00 when the clocks change.
    tomorrow = start.astimezone(session.zone) + _DAY
    quick = {label: start + step for label, step in _QUICK_EXTENSIONS.items()} | {"1 day": tomorrow}
    question = _Detailed(
        f"Extend the deadline of round {state.round_number}",
        "Every page and the calendar feed follow, and players can send orders until then.",
        "Extend",
        done="The deadline is extended.",
        details={"round": round_status(state), "quick": quick, "move": state.move},
    )
    return confirm(
        request,
        session,
        question,
        lambda data: deadlines.change_deadline(session, host, data["deadline"], data["move"]),
        DeadlineForm(posted(request), session.zone, state.options.cadence.deadline_after(start)),
        template="salvo/extend.html",
    )


@get_or_post
@moderator_page
def plan_shots(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    if state.round is None:
        return _over(request, state)
    question = Question(
        f"Shots in round {state.round_number + 1}",
        "Later rounds keep this number until you change it. Players learn it when the round opens.",
        "Save",
    )
    form = _next_shots_form(request, state)
    form.fields["next_shots"].required = True
    return confirm(
        request,
        state.session,
        question,
        lambda data: rounds.plan_shots(state.session, host, data["next_shots"], data["move"]),
        form,
    )


@get_or_post
@moderator_page
def declare_draw(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    if state.round is None:
        return _over(request, state)
    survivors = list_words(state.named(state.game.active), most=len(state.entries))
    question = Question(
        "Declare a draw?",
        f"After {QUIET_ROUNDS_FOR_DRAW} rounds with no new hit, you may end the game as a draw "
        f"between {survivors}.",
        "Declare the draw",
        grave=True,
    )
    session = state.session
    return confirm(
        request, session, question, lambda data: rounds.declare_draw(session, host, data["move"])
    )


def _next_shots_form(request: HttpRequest, state: Position) -> NextShotsForm:
    return PublishForm(
        posted(request), timetable.planned_shots(state), timetable.next_shots_range(state)
    )


def _preview(state: Position) -> dict[str, Any]:
    after = state.foresee()
    result, verdict = after.rounds[-1], judge(after)
    return {
        "round": round_status(state),
        "move": state.move,
        "bulletin": bulletin_for(after, state.names, result.number),
        "random": [
            (state.name(player), len(volley.cells))
            for player, volley in result.volleys.items()
            if volley.random
        ],
        "outcome": verdict and describe_verdict(state, verdict),
        "next_deadline": timetable.next_deadline(state),
    }


def _over(request: HttpRequest, state: Position) -> HttpResponse:
    messages.warning(request, "The game is over, so nothing was changed.")
    return redirect(state.session.dashboard_url)
