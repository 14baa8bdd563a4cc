"""A host's actions on the session as a whole (R4, R14, R17)."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common import refusals
from common.refusals import form_status
from common.words import number
from sessions_app.domain import lifecycle, notices, roster, settings
from sessions_app.forms.lifecycle import (
    CloseForm,
    NoticeForm,
    PauseForm,
    ReasonForm,
    RematchForm,
    RestartForm,
    ResumeForm,
)
from sessions_app.forms.settings import RescheduleForm
from sessions_app.models import Session
from sessions_app.views.access import go_to, host_page
from sessions_app.views.confirming import Question, confirm, get_or_post, pause_autopilot, posted
from sessions_app.views.settings import report_change


@get_or_post
@host_page
def lock(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    players = session.entries.count()
    heading = ngettext(
        "Lock the roster with %(count)s player?", "Lock the roster with %(count)s players?", players
    )
    question = Question(
        heading % {"count": number(players)},
        _("After the lock nobody can join, leave or be renamed. There is no unlock."),
        _("Lock and start"),
    )
    return confirm(request, session, question, lambda _data: roster.lock(session, host))


@get_or_post
@host_page
def registration(request: HttpRequest, session: Session, host: User, is_open: bool) -> HttpResponse:
    text = _("You can change this until you lock the roster.")
    if is_open:
        question = Question(_("Open registration?"), text, _("Open registration"))
    else:
        question = Question(_("Close registration?"), text, _("Close registration"))
    return confirm(
        request,
        session,
        question,
        lambda _data: settings.set_registration(session, host, is_open=is_open),
    )


@get_or_post
@host_page
def notice(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    form = NoticeForm(posted(request))
    if form.is_valid():
        with refusals.shown_on(form):
            notices.post_notice(session, host, form.cleaned_data["text"])
            if not form.cleaned_data["text"]:
                messages.success(request, _("No notice is showing."))
            return go_to(request, session.dashboard_url)
    context = {"session": session, "form": form, "notice": session.current_notice()}
    return render(request, "sessions/notice.html", context, status=form_status(form))


@get_or_post
@host_page
def pause(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    words = str(session.game.pause_label)
    return confirm(
        request,
        session,
        Question(words, _("Nothing is lost, and you can resume at any time."), words),
        lambda data: lifecycle.pause(session, host, data["reason"]),
        PauseForm(posted(request)),
    )


@get_or_post
@host_page
def resume(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    words = str(session.game.resume_label)
    text = _("Play goes on from where it stopped.")
    warning = session.game.foresee_resuming(session) if session.is_paused else ""
    return confirm(
        request,
        session,
        Question(words, f"{text} {warning}", words),
        lambda data: lifecycle.resume(session, host, data["reason"]),
        ResumeForm(posted(request)),
    )


@get_or_post
@host_page
def reschedule(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    def move_start(data: dict[str, Any]) -> None:
        start = {"starts_at": data.pop("starts_at")}
        notice = settings.change_settings(session, host, start, **data)
        report_change(request, session, notice, _("The start is saved."))

    return confirm(
        request,
        session,
        Question(_("Reschedule"), _("The roster and the game so far stay."), _("Reschedule")),
        move_start,
        RescheduleForm(posted(request), session, settings.needs_cause(session)),
        back=reverse("sessions:notice", args=[session.code]),
    )


@get_or_post
@host_page
def restart(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    pause_autopilot(request, session, host, Session.Halt.RESTART)
    question = Question(
        _("Restart with new fleets?"),
        _(
            "This session closes for good and keeps its record. Everybody who is not disqualified "
            "moves to a new one, with a new code and new fleets, and their pages follow."
        ),
        _("Restart"),
        grave=True,
        done=_("The players have moved here. Lock the roster when you are ready."),
    )
    return confirm(
        request,
        session,
        question,
        lambda data: lifecycle.restart(session, host, **data),
        RestartForm(posted(request), session),
    )


@get_or_post
@host_page
def cancel(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    pause_autopilot(request, session, host, Session.Halt.CANCEL)
    text = _("It closes for good. Its record is kept.")
    return confirm(
        request,
        session,
        Question(_("Cancel this session?"), text, _("Cancel the session"), grave=True),
        lambda data: lifecycle.cancel(session, host, **data),
        ReasonForm(posted(request)),
    )


@get_or_post
@host_page
def close(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    warning = _("Closing makes the record final: nothing can be undone after.")
    text = f"{session.outcome() or ''} {warning} {_on_closing(session)}"
    return confirm(
        request,
        session,
        Question(_("Close this session?"), text, _("Close the session"), grave=True),
        lambda data: lifecycle.close(session, host, data["reason"], data["move"]),
        CloseForm(posted(request)),
    )


@get_or_post
@host_page
def rematch(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    text = _("This session closes for good, and every player's page offers to join a new one.")
    lost = session.game.foresee_rematch(session) if session.is_locked else ""
    question = Question(
        _("Give up the playoff, and start a rematch?") if lost else _("Start a rematch?"),
        f"{lost} {text} {_on_closing(session)}",
        _("Give up the playoff") if lost else _("Start the rematch"),
        grave=bool(lost),
    )
    return confirm(
        request,
        session,
        question,
        lambda data: lifecycle.rematch(session, host, **data),
        RematchForm(posted(request)),
    )


def _on_closing(session: Session) -> str:
    is_running = session.is_locked and not session.is_closed
    return session.game.foresee_closing(session) if is_running else ""
