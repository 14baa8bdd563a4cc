"""A radio game's results, as a page and as spreadsheets."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calls.domain import gunners
from calls.domain.commentary import turning_points
from calls.domain.position import Position, shared_position
from calls.domain.results import (
    calls_sheet,
    how_it_stands,
    standings_of,
    standings_sheet,
    summary,
    verdict_on,
)
from common.addresses import absolute_url
from common.spreadsheets import csv_response, xlsx_response
from sessions_app.domain.nights import night_of, result_shown_for
from sessions_app.domain.roster import PAGE_SIZE
from sessions_app.live.page_cache import shared_file
from sessions_app.models import Session
from sessions_app.views.access import public_page

_GUNNERS_SHOWN = 10


def results(request: HttpRequest, session: Session) -> HttpResponse:
    context: dict[str, Any] = {"session": session}
    if session.is_locked:
        night, position = result_shown_for(session), shared_position(session)
        main_game = Position(night.games[0])
        page = Paginator(night.players, PAGE_SIZE).get_page(request.GET.get("page"))
        with translation.override(session.language):
            words = summary(session, night, absolute_url(request, request.path))
        context |= {
            "night": night,
            "games": [(game, how_it_stands(game)) for game in night_of(session)],
            "verdict": verdict_on(night),
            "podium": night.podium if night.has_outcome and not night.is_in_playoff else [],
            "top_gunners": gunners.honour(main_game),
            "gunners": gunners.leading_gunners(main_game)[:_GUNNERS_SHOWN],
            "story": list(turning_points(position)),
            "fleets": position.results.roster_size - len(position.out_of_play),
            "left": position.left_after_each_call,
            "page": page,
            "rows": standings_of(list(page)),
            "summary": words,
        }
    return render(request, "calls/results.html", context)


@require_safe
@public_page
@shared_file
def results_csv(request: HttpRequest, session: Session) -> HttpResponse:
    return csv_response(f"battleship-{session.code}.csv", standings_sheet(session))


@require_safe
@public_page
@shared_file
def results_xlsx(request: HttpRequest, session: Session) -> HttpResponse:
    sheets = {_("Standings"): standings_sheet(session), _("Calls"): calls_sheet(session)}
    return xlsx_response(f"battleship-{session.code}.xlsx", sheets)
