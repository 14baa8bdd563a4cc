"""A host's sessions: the list, a new one, and its settings."""

from datetime import timedelta
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from common.errors import Refused
from common.web.status import form_status
from sessions_app import codes
from sessions_app.forms.settings import (
    CauseForm,
    ChangeSettingsForm,
    NewSessionForm,
    initial_settings,
)
from sessions_app.models import Session, games
from sessions_app.services import lifecycle, sessions
from sessions_app.views.access import host_page, refusal_page
from sessions_app.views.confirming import REFUSED, get_or_post, posted
from sessions_app.views.game_pages import pages_for

_WEEK = timedelta(weeks=1)
READ_IT_OUT = "The change is saved. Read it out, and paste it where you announced the game."


@require_safe
@login_required
def my_sessions(request: HttpRequest) -> HttpResponse:
    hosted = Session.objects.hosted_by(cast(User, request.user))
    counted = hosted.annotate(players=Count("entries", distinct=True)).order_by("-pk")
    page = Paginator(counted, 25).get_page(request.GET.get("page"))
    return render(request, "sessions/mine.html", {"page": page, "games": games.registered()})


@get_or_post
@login_required
def new_session(request: HttpRequest) -> HttpResponse:
    host = cast(User, request.user)
    copied = codes.normalize(request.GET.get("copy", ""))
    source = Session.objects.hosted_by(host).filter(code=copied).first()
    form = NewSessionForm(posted(request), _for_next_week(source) if source else {})
    if form.is_valid():
        values = form.cleaned_data
        inherited = (
            sessions.carried_over(source) if source and source.mode == values["mode"] else {}
        )
        try:
            return redirect(sessions.create_session(host, **inherited | values).dashboard_url)
        except Refused as refusal:
            form.add_error("code", str(refusal))
    context = {"form": form, "source": source}
    return render(request, "sessions/new.html", context, status=form_status(form))


@require_POST
@login_required
def new_practice(request: HttpRequest) -> HttpResponse:
    mode = request.POST.get("mode", "")
    if mode not in {game.mode for game in games.registered()}:
        return refusal_page(request, "Choose which game to practise.", REFUSED)
    return redirect(lifecycle.create_practice(cast(User, request.user), mode).dashboard_url)


@get_or_post
@host_page
def settings(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    data = posted(request)
    form = ChangeSettingsForm(data, session)
    options = pages_for(session.mode).options_form(
        data, initial=dict(session.options), prefix="options"
    )
    cause = CauseForm(data)
    if all([form.is_valid(), options.is_valid(), cause.is_valid()]):
        values = {**form.cleaned_data, "options": options.cleaned_data}
        try:
            notice = sessions.change_settings(session, host, values, **cause.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, READ_IT_OUT if notice else "The settings are saved.")
            return redirect("sessions:notice" if notice else "sessions:dashboard", session.code)
    context = {
        "session": session,
        "form": form,
        "options": options,
        "cause": cause if sessions.needs_cause(session) else None,
    }
    status = 200 if data is None else REFUSED
    return render(request, "sessions/settings.html", context, status=status)


def _for_next_week(source: Session) -> dict[str, Any]:
    """Its settings, with its times moved on by whole weeks at the same time of day."""
    initial = {**initial_settings(source), "mode": source.mode}
    anchor = source.starts_at or source.registration_deadline or timezone.now()
    weeks = max(1, (timezone.now() - anchor) // _WEEK + 1)
    for name in ("starts_at", "registration_deadline"):
        if initial[name]:
            initial[name] = initial[name].astimezone(source.zone) + weeks * _WEEK
    return initial
