"""A host's actions on the session as a whole (R4, R14, R17)."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import User
from common.english import count_of
from common.errors import Refused
from common.web.status import form_status
from sessions_app.forms.actions import NoticeForm, OptionalReasonForm, ReasonForm, RestartForm
from sessions_app.forms.settings import RescheduleForm
from sessions_app.models import Session
from sessions_app.services import lifecycle, roster, sessions
from sessions_app.views.access import go_to, host_page
from sessions_app.views.confirming import Question, confirm, get_or_post, posted
from sessions_app.views.organizing import READ_IT_OUT


@get_or_post
@host_page
def lock(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    question = Question(
        f"Lock the roster with {count_of(session.entries.count(), 'player')}?",
        "After the lock nobody can join, leave or be renamed. There is no unlock.",
        "Lock and start",
    )
    return confirm(request, session, question, lambda _: roster.lock(session, host))


@get_or_post
@host_page
def registration(request: HttpRequest, session: Session, host: User, is_open: bool) -> HttpResponse:
    words = "Open registration" if is_open else "Close registration"
    question = Question(f"{words}?", "You can change this until you lock the roster.", words)
    return confirm(
        request,
        session,
        question,
        lambda _: sessions.set_registration(session, host, is_open=is_open),
    )


@get_or_post
@host_page
def notice(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    form = NoticeForm(posted(request))
    if form.is_valid():
        try:
            sessions.post_notice(session, host, form.cleaned_data["text"])
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            if not form.cleaned_data["text"]:
                messages.success(request, "No notice is showing.")
            return go_to(request, session.dashboard_url)
    context = {"session": session, "form": form, "notice": session.notices.last()}
    return render(request, "sessions/notice.html", context, status=form_status(form))


@get_or_post
@host_page
def pause(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    words = str(session.game.pause_label)
    return confirm(
        request,
        session,
        Question(words, "Nothing is lost, and you can resume at any time.", words),
        lambda data: lifecycle.pause(session, host, data["reason"]),
        ReasonForm(posted(request)),
    )


@get_or_post
@host_page
def resume(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    words = str(session.game.resume_label)
    return confirm(
        request,
        session,
        Question(words, "Play goes on from where it stopped.", words),
        lambda data: lifecycle.resume(session, host, data["reason"]),
        OptionalReasonForm(posted(request)),
    )


@get_or_post
@host_page
def reschedule(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    def move_start(data: dict[str, Any]) -> None:
        start = {"starts_at": data.pop("starts_at")}
        told = sessions.change_settings(session, host, start, **data)
        messages.success(request, READ_IT_OUT if told else "The start is saved.")

    return confirm(
        request,
        session,
        Question("Reschedule", "The roster and the game so far stay.", "Reschedule"),
        move_start,
        RescheduleForm(posted(request), session, sessions.needs_cause(session)),
        back=reverse("sessions:notice", args=[session.code]),
    )


@get_or_post
@host_page
def restart(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    question = Question(
        "Restart with new fleets?",
        "This session closes for good and keeps its record. Everybody who is not disqualified "
        "moves to a new one, with a new code and new fleets, and their pages follow.",
        "Restart",
        grave=True,
        done="The players have moved here. Lock the roster when you are ready.",
    )
    return confirm(
        request,
        session,
        question,
        lambda data: lifecycle.restart(session, host, **data),
        RestartForm(posted(request)),
    )


@get_or_post
@host_page
def cancel(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    text = "It closes for good. Its record is kept."
    return confirm(
        request,
        session,
        Question("Cancel this session?", text, "Cancel the session", grave=True),
        lambda data: lifecycle.cancel(session, host, **data),
        ReasonForm(posted(request)),
    )


@get_or_post
@host_page
def close(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    text = f"{session.outcome() or ''} Closing makes the record final: nothing can be undone after."
    return confirm(
        request,
        session,
        Question("Close this session?", text, "Close the session", grave=True),
        lambda data: lifecycle.close(session, host, data["reason"], data["move"]),
        OptionalReasonForm(posted(request)),
    )


@get_or_post
@host_page
def rematch(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    question = Question(
        "Start a rematch?",
        "This session closes for good, and every player's page offers to join a new one.",
        "Start the rematch",
    )
    return confirm(
        request, session, question, lambda data: lifecycle.rematch(session, host, data["move"])
    )
