"""A host's sessions: the list, a new one, and its settings."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.views.access import signed_in_host
from common.web import refusals
from sessions_app import codes
from sessions_app.domain import creation, practice
from sessions_app.domain.nights import main_game_of
from sessions_app.domain.settings import change_settings, deadline_warnings, needs_cause, options_of
from sessions_app.forms.new_session import NewSessionForm, PracticeForm, for_next_week
from sessions_app.forms.settings import CauseForm, ChangeSettingsForm
from sessions_app.models import Notice, Session, games
from sessions_app.views.access import host_page
from sessions_app.views.confirming import REFUSED, get_or_post, posted


@require_safe
@login_required
def my_sessions(request: HttpRequest) -> HttpResponse:
    hosted = Session.objects.hosted_by(signed_in_host(request)).with_status().order_by("-pk")
    page = Paginator(hosted, 25).get_page(request.GET.get("page"))
    Session.load_parents(list(page))
    return render(request, "sessions/mine.html", {"page": page, "games": games.registered()})


@get_or_post
@login_required
def new_session(request: HttpRequest) -> HttpResponse:
    host, copied = signed_in_host(request), codes.normalize(request.GET.get("copy", ""))
    source = Session.objects.hosted_by(host).filter(code=copied).first()
    # The dashboard of a playoff offers a copy too, and there it means the game before the playoff.
    source = source and main_game_of(source)
    form = NewSessionForm(posted(request), for_next_week(source) if source else {})
    game_fields = GameFields(request, source)
    if form.is_valid() and game_fields.are_valid(mode := form.cleaned_data["mode"]):
        values = creation.carried_over(source) if source and source.mode == mode else {}
        values |= form.cleaned_data
        values["options"] = {**values.get("options", {}), **game_fields.options(mode)}
        with refusals.shown_on(form, "code"):
            session = creation.create_session(host, **values)
            warn_of_deadline(request, session)
            return redirect(session.dashboard_url)
    context = {"form": form, "source": source, "game_fields": game_fields}
    return render(request, "sessions/new.html", context, status=REFUSED if form.is_bound else 200)


@get_or_post
@login_required
def new_practice(request: HttpRequest) -> HttpResponse:
    form, game_fields = PracticeForm(posted(request)), GameFields(request)
    if form.is_valid() and game_fields.are_valid(mode := form.cleaned_data["mode"]):
        session = practice.create_practice(
            signed_in_host(request), **form.cleaned_data, options=game_fields.options(mode)
        )
        return redirect(session.dashboard_url)
    context = {"form": form, "game_fields": game_fields}
    status = REFUSED if form.is_bound else 200
    return render(request, "sessions/new_practice.html", context, status=status)


@get_or_post
@host_page
def settings(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    data = posted(request)
    form = ChangeSettingsForm(data, session)
    options = session.game.options_form(data, initial=options_of(session), prefix="options")
    for name in session.game.options_fixed_at_lock if session.is_locked else ():
        # Only the widget: a POST that changes the value anyway is refused with the cause.
        options.fields[name].widget.attrs["disabled"] = True
    cause = CauseForm(data)
    is_valid, warning = all([form.is_valid(), options.is_valid(), cause.is_valid()]), ""
    if options.is_valid() and session.is_locked:
        warning = session.game.foresee_options(session, options.cleaned_data)
    if is_valid and (not warning or "warned" in request.POST):
        values = {**form.cleaned_data, "options": options.cleaned_data}
        with refusals.shown_on(form):
            notice = change_settings(session, host, values, **cause.cleaned_data)
            report_change(request, session, notice, _("The settings are saved."))
            return redirect("sessions:notice" if notice else "sessions:dashboard", session.code)
    context = {
        "session": session,
        "form": form,
        "options": options,
        "warning": warning,
        "cause": cause if needs_cause(session) else None,
    }
    status = 200 if data is None else REFUSED
    return render(request, "sessions/settings.html", context, status=status)


def report_change(request: HttpRequest, before: Session, notice: Notice | None, saved: str) -> None:
    """Tell a host that new settings are saved, and what is left for them to do."""
    read_it_out = _("The change is saved. Read it out, and paste it where you announced the game.")
    messages.success(request, read_it_out if notice else saved)
    warn_of_deadline(request, Session.objects.get(pk=before.pk), before)


def warn_of_deadline(request: HttpRequest, session: Session, before: Session | None = None) -> None:
    for warning in deadline_warnings(session, before):
        messages.warning(request, warning)


class GameFields:
    """Each game's own fields for a new session. Only those of the chosen game count."""

    def __init__(self, request: HttpRequest, source: Session | None = None) -> None:
        self._forms: dict[str, forms.Form] = {}
        for game in games.registered():
            if form_class := game.new_session_form:
                initial = options_of(source) if source and source.game == game else {}
                self._forms[game.mode] = form_class(posted(request), initial=initial)

    def are_valid(self, mode: str) -> bool:
        return mode not in self._forms or self._forms[mode].is_valid()

    def options(self, mode: str) -> dict[str, Any]:
        chosen = self._forms[mode].cleaned_data if mode in self._forms else {}
        return {name: value for name, value in chosen.items() if value not in (None, "")}

    def sections(self) -> list[tuple[games.Game, forms.Form, str]]:
        return [
            (games.get(mode), form, games.get(mode).new_session_template)
            for mode, form in self._forms.items()
        ]
