"""A host's list of sessions, and making a new one or a practice."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.views.access import signed_in_host
from common import refusals
from sessions_app import codes
from sessions_app.domain import creation
from sessions_app.domain.nights import main_game_of
from sessions_app.domain.settings import options_of
from sessions_app.forms.creation import NewSessionForm, PracticeForm, for_next_week, nearest_preset
from sessions_app.models import Session, games
from sessions_app.views.confirming import REFUSED, get_or_post, posted
from sessions_app.views.settings import warn_of_deadline


@require_safe
@login_required
def my_sessions(request: HttpRequest) -> HttpResponse:
    hosted = Session.objects.hosted_by(signed_in_host(request)).with_status().order_by("-pk")
    page = Paginator(hosted, 25).get_page(request.GET.get("page"))
    Session.load_parents(list(page))
    return render(request, "sessions/mine.html", {"page": page})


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
        if form.fits(games.get(mode), values["options"]):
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
        host, options = signed_in_host(request), game_fields.options(mode)
        with refusals.shown_on(form, "players"):
            session = creation.create_practice(host, **form.cleaned_data, options=options)
            return redirect(session.dashboard_url)
    context = {"form": form, "game_fields": game_fields}
    status = REFUSED if form.is_bound else 200
    return render(request, "sessions/new_practice.html", context, status=status)


class GameFields:
    """Each game's own fields for a new session. They override the options of the chosen card."""

    def __init__(self, request: HttpRequest, source: Session | None = None) -> None:
        preset = games.presets().get(request.POST.get("mode", ""))
        self._given = dict(preset.options) if preset else {}
        self._forms: dict[str, forms.Form] = {}
        for game in games.registered():
            if form_class := game.new_session_form:
                initial = self._given
                if source and source.game == game and request.method != "POST":
                    initial = _beyond_its_card(source)
                self._forms[game.mode] = form_class(posted(request), initial=initial)

    def are_valid(self, mode: str) -> bool:
        return mode not in self._forms or self._forms[mode].is_valid()

    def have_errors(self) -> bool:
        return any(form.errors for form in self._forms.values())

    def options(self, mode: str) -> dict[str, Any]:
        chosen = self._forms[mode].cleaned_data if mode in self._forms else {}
        filled_in = {name: value for name, value in chosen.items() if value not in (None, "")}
        return self._given | filled_in

    def sections(self) -> list[tuple[games.Game, forms.Form]]:
        return [(games.get(mode), form) for mode, form in self._forms.items()]


def _beyond_its_card(source: Session) -> dict[str, Any]:
    """So that choosing another card is not overridden by what the first one gave."""
    given = nearest_preset(source).options
    return {name: value for name, value in options_of(source).items() if given.get(name) != value}
