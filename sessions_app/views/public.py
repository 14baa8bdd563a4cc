"""Pages that anyone may see."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from common.refusals import form_status
from sessions_app import codes
from sessions_app.domain import devices, lookups
from sessions_app.domain.record import build_record
from sessions_app.forms.codes import GameCodeForm
from sessions_app.live.page_cache import shared_file, shared_page
from sessions_app.models import CommunityRules, Session, games
from sessions_app.models.community import GAME_RULES_VERSION
from sessions_app.signals import ask, code_typed
from sessions_app.views.access import find_session, public_page
from sessions_app.views.devices import offer_to_rejoin


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    form = GameCodeForm(request.GET if "code" in request.GET else None)
    if form.is_valid():
        if url := ask(code_typed, code=form.cleaned_data["code"]):
            return redirect(url)
        if session := find_session(form.cleaned_data["code"]):
            is_player = lookups.entries_on_device(session, devices.device_of(request))
            return redirect(session.board_url if is_player else session)
        if codes.looks_like_rejoin_code(form.cleaned_data["code"]):
            return offer_to_rejoin(form.cleaned_data["code"])
        form.add_error("code", _("No game has that code. Check it and try again."))
    sessions = Session.objects.on_offer().select_related("organizer")
    by_organizer = groupby(sessions.order_by("organizer", "-pk"), key=lambda s: s.organizer)
    organizers = sorted(
        ((organizer, list(offered)) for organizer, offered in by_organizer),
        key=lambda pair: str(pair[0]).casefold(),
    )
    context = {"form": form, "organizers": organizers}
    return render(request, "sessions/home.html", context, status=form_status(form))


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    context = {
        "games": games.registered(),
        "version": GAME_RULES_VERSION,
        "community_rules": CommunityRules.objects.first(),
    }
    return render(request, "sessions/rules.html", context)


@require_safe
@public_page
@shared_file
def record(request: HttpRequest, session: Session) -> HttpResponse:
    return JsonResponse(
        build_record(session), json_dumps_params={"ensure_ascii": False, "indent": 1}
    )


@require_safe
@public_page
def display(request: HttpRequest, session: Session) -> HttpResponse:
    return session.game.display_page(request, session)


@require_safe
@public_page
@shared_page
def results(request: HttpRequest, session: Session) -> HttpResponse:
    return session.game.results_page(request, session)
