"""The organizer's dashboard, after the lock."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from calls.forms import VerifyForm
from calls.queries.history import MadeCall
from calls.queries.position import Position, waiting_claims
from calls.reports import on_air
from calls.reports.review import calls_grid
from calls.services.playoffs import contenders
from sessions_app.models import Entry, Session
from sessions_app.queries.search import page_of
from sessions_app.views.access import is_htmx, refusal_page
from sessions_app.views.confirming import REFUSED

_TEMPLATE = "calls/dashboard.html"
_RECENT_CALLS = 6
_FLEETS_A_PAGE = 20
_SUNK_SHOWN = 8


@dataclass(frozen=True)
class FleetStatus:
    """All that a host may know of a fleet (R15)."""

    entry: Entry
    ships_afloat: int
    sunk_at: int | None
    out_of_play: str | None
    verified: bool


@dataclass(frozen=True)
class CallTotals:
    call: MadeCall
    fleets_hit: int | None  # None in a solo game, where it would be one fleet's hits.
    ships_sunk: int
    fleets_sunk: int


def dashboard(request: HttpRequest, session: Session, **extra: Any) -> HttpResponse:
    play = Position(session)
    context = {
        **_live_context(request, play),
        "grid": calls_grid(play.history.calls, interactive=True),
        "verify_form": VerifyForm(),
    }
    return render(request, _TEMPLATE, context | extra)


def update(request: HttpRequest, session: Session) -> HttpResponse:
    return render(request, f"{_TEMPLATE}#update", _live_context(request, Position(session)))


def answer(
    request: HttpRequest, session: Session, part: str, *, refused: bool = False, **context: Any
) -> HttpResponse:
    """One part of the dashboard for htmx, or the whole page around it for a plain form."""
    if is_htmx(request):
        response = render(request, f"{_TEMPLATE}#{part}", {"session": session, **context})
    elif session.is_locked:
        response = dashboard(request, session, **context)
    else:
        return refusal_page(request, "The game has not started. Lock the roster first.", REFUSED)
    response.status_code = REFUSED if refused else 200
    return response


def answer_with_update(
    request: HttpRequest, session: Session, part: str, *, refused: bool = False, **context: Any
) -> HttpResponse:
    """The answer to a POST, which brings the rest of the dashboard up to date with it."""
    session.refresh_from_db()
    response = answer(request, session, part, refused=refused, **context)
    if is_htmx(request) and session.is_locked:
        response.write(update(request, session).content)
        response["X-Revision"] = session.dashboard_revision
    return response


def call_totals(play: Position, calls: tuple[MadeCall, ...]) -> list[CallTotals]:
    """Newest first."""
    is_solo = play.results.roster_size == 1
    rows = []
    for call in reversed(calls):
        effect = play.results.effect_of(call.number)
        hit, ships, fleets = effect.fleets_hit, sum(effect.ships_sunk.values()), len(effect.out)
        rows.append(CallTotals(call, None if is_solo else hit, ships, fleets))
    return rows


def _live_context(request: HttpRequest, play: Position) -> dict[str, Any]:
    session, history = play.session, play.history
    outcome = session.outcome()
    asked = request.POST if request.method == "POST" else request.GET
    page = page_of(session, asked.get("q", ""), asked.get("page"), _FLEETS_A_PAGE)
    playoff = contenders(play, outcome)
    return {
        "session": session,
        "history": history,
        "called": " ".join(str(coordinate) for coordinate in history.called),
        "check": play.check,
        "afloat": len(play.active),
        "fleet_count": play.results.roster_size,
        "words": on_air.latest_move(play),
        "outcome": outcome,
        "outcome_words": outcome and on_air.outcome(play, outcome),
        "contenders": playoff and play.name_some(playoff),
        "latest_change": playoff and play.latest_change,
        "successor": session.next_session(),
        "recent": call_totals(play, history.calls[-_RECENT_CALLS:]),
        "query": asked.get("q", ""),
        "page": page,
        "fleets": [_status(play, entry) for entry in page],
        **_to_verify(play),
    }


def _to_verify(play: Position) -> dict[str, Any]:
    """Those who pressed the button, in turn, then the other sunk fleets that nobody verified."""
    claimed = list(waiting_claims(play.session).values_list("entry_id", flat=True))
    silent = play.results.latest_eliminated(leaving_out={*play.verified, *claimed})
    shown = [*claimed, *silent[:_SUNK_SHOWN]][:_SUNK_SHOWN]
    entries = play.session.entries.in_bulk(shown)
    return {
        "to_verify": [(entries[pk], pk in claimed) for pk in shown],
        "more_to_verify": len(claimed) + len(silent) - len(shown),
    }


def _status(play: Position, entry: Entry) -> FleetStatus:
    return FleetStatus(
        entry,
        play.results.ships_afloat(entry.pk),
        play.results.sunk_at(entry.pk),
        play.out_of_play.get(entry.pk),
        entry.pk in play.verified,
    )
