"""The pattern of every action: a GET shows what will happen, and a POST does it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from accounts.models import User
from common import refusals
from common.refusals import form_status
from sessions_app.domain.autopilot import pause_for_question
from sessions_app.domain.change import require_hidden_fields
from sessions_app.domain.names import KnownPlayer
from sessions_app.domain.successors import AlreadyFollowed
from sessions_app.forms.lifecycle import MoveForm
from sessions_app.models import Hosted, Session
from sessions_app.views.access import go_to

# The status of a form that comes back with an error. htmx is set to show it.
REFUSED = 422

get_or_post = require_http_methods(["GET", "HEAD", "POST"])


@dataclass(frozen=True)
class Question:
    heading: str
    text: str
    button: str
    grave: bool = False
    done: str = ""


def posted(request: HttpRequest) -> QueryDict | None:
    """Not `request.POST or None`: a POST with no fields is a submission too."""
    return request.POST if request.method == "POST" else None


def pause_autopilot(request: HttpRequest, session: Session, host: User, why: Session.Halt) -> None:
    """Asking is enough (R24). A fetch ahead of time, or another site's link, is not asking."""
    headers = request.headers
    is_elsewhere = headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if not (request.method == "HEAD" or is_elsewhere or "Sec-Purpose" in headers):
        pause_for_question(session, host, why)


def confirm(
    request: HttpRequest,
    hosted: Hosted,
    question: Question,
    perform: Callable[[dict[str, Any]], object],
    form: forms.Form | None = None,
    *,
    back: str = "",
    template: str = "sessions/confirm.html",
    **context: Any,
) -> HttpResponse:
    """Ask, or on a POST call `perform` with the form's cleaned data.

    Then go to the dashboard of the session that it returns, if it returns one, or else `back`,
    which by default is this session's dashboard. The template also gets `context`.
    """
    form = form or forms.Form(posted(request))
    back = back or hosted.dashboard_url
    if form.is_valid():
        with refusals.shown_on(form) as attempt:
            if isinstance(form, MoveForm):
                require_hidden_fields(form.cleaned_data["move"])
            result = perform(form.cleaned_data)
            if question.done:
                messages.success(request, question.done)
            return go_to(request, result.dashboard_url if isinstance(result, Session) else back)
        if isinstance(attempt.refusal, AlreadyFollowed):
            messages.info(request, str(attempt.refusal))
            return go_to(request, attempt.refusal.successor.dashboard_url)
        hosted.refresh_from_db()
    if isinstance(hosted, Session) and "move" in form.fields:
        _carry_latest_move(form, hosted)
    context["session"] = hosted if isinstance(hosted, Session) else None
    context |= {"hosted": hosted, "question": question, "form": form, "back": back}
    return render(request, template, context, status=form_status(form))


def ask_if_same_person(
    request: HttpRequest, session: Session, player: KnownPlayer, form: forms.Form, yes: str, no: str
) -> HttpResponse:
    """Saying yes sends the same form again, to the address `yes`. `no` has a form for a name."""
    sent = {name: value for name, value in form.cleaned_data.items() if value}
    context = {
        "session": session,
        "player": player,
        "fields": {name: str(value) for name, value in (sent | {"same_person": True}).items()},
        "yes": yes,
        "no": no,
    }
    return render(request, "sessions/same_person.html", context)


def _carry_latest_move(form: forms.Form, session: Session) -> None:
    """Put the game's latest move into the form, so that a second try is not refused as stale."""
    form.initial["move"] = session.game.move(session)
    if form.is_bound:
        shown = {name: form.initial[name] for name in form.fields.keys() & {"move", "effect"}}
        form.data = {**dict(form.data.items()), **shown}
