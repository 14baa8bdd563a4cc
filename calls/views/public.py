"""What anyone may see of a radio game."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from calls.queries import standings
from calls.queries.fleets import disclosed_entries
from calls.queries.position import Position
from calls.reports.review import calls_grid
from calls.views.access import public_page
from calls.views.claims import review_page
from common.web.addresses import absolute_url
from common.web.spreadsheets import csv_response, xlsx_response
from sessions_app.models import Session
from sessions_app.queries import devices
from sessions_app.queries.search import PAGE_SIZE
from sessions_app.queries.statuses import out_of_play
from sessions_app.views.access import is_htmx, refusal_page


def watch_context(session: Session) -> dict[str, Any]:
    play = Position(session)
    return {
        "grid": calls_grid(play.history.calls),
        "last": play.history.last,
        "afloat": len(play.active),
        "fleet_count": play.results.roster_size,
        "check": play.check,
    }


def display(request: HttpRequest, session: Session) -> HttpResponse:
    url = absolute_url(request, session.get_absolute_url())
    context = {"session": session, "url": url, **watch_context(session)}
    return render(request, "calls/display.html", context)


def results(request: HttpRequest, session: Session) -> HttpResponse:
    context: dict[str, Any] = {"session": session}
    if session.is_locked:
        play, chain = Position(session), standings.playoff_chain(session)
        rows = standings.standings(play)
        champion = standings.champion_of(chain)
        url = absolute_url(request, request.path)
        context |= {
            "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
            "disclosed": disclosed_entries(play),
            "calls": len(play.history),
            "chain": chain,
            "champion": champion,
            "summary": standings.summary(play, rows, champion, url),
            "held": devices.held_entries(session, devices.device_of(request)),
        }
    return render(request, "calls/results.html", context)


@require_safe
@public_page
def replay(request: HttpRequest, session: Session) -> HttpResponse:
    play = Position(session)
    context: dict[str, Any] = {"session": session}
    if play.history.calls:
        page = Paginator(play.history.calls, 1).get_page(request.GET.get("call"))
        sunk = play.results.eliminated_by(page.number)
        gone = {entry for entry, call in play.results.eliminated().items() if call <= page.number}
        gone |= out_of_play(session, before=page.number).keys()
        context |= {
            "page": page,
            "call": page[0],
            "grid": calls_grid(play.history.calls[: page.number]),
            "sunk": play.name_some(sunk),
            "afloat": play.results.roster_size - len(gone),
        }
    return render(request, "calls/replay.html" + ("#step" if is_htmx(request) else ""), context)


@require_safe
@public_page
def fleet(request: HttpRequest, session: Session, seed: int) -> HttpResponse:
    entry, play = get_object_or_404(session.entries, seed=seed), Position(session)
    if entry.pk not in disclosed_entries(play):
        sentence = (
            "A fleet is shown only after the close, if it was sunk or its player published it."
        )
        return refusal_page(request, sentence, 403)
    return review_page(request, play, entry, for_hosts=False)


@require_safe
@public_page
def results_csv(request: HttpRequest, session: Session) -> HttpResponse:
    return csv_response(
        f"battleship-{session.code}.csv", standings.standings_sheet(Position(session))
    )


@require_safe
@public_page
def results_xlsx(request: HttpRequest, session: Session) -> HttpResponse:
    sheets = {
        "Standings": standings.standings_sheet(Position(session)),
        "Calls": standings.calls_sheet(session),
    }
    return xlsx_response(f"battleship-{session.code}.xlsx", sheets)
