"""A player's own pages. Only these show a fleet that is afloat."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from calls.queries.fleets import fleet_of
from calls.queries.history import History
from calls.queries.position import Position, waiting_claims
from calls.records.export import proof_of
from calls.reports import on_air
from calls.reports.review import shots_on
from calls.services import claims
from calls.views.access import player_page
from common.errors import Refused
from fleets.ships import Fleet
from sessions_app.models import Entry, Session
from sessions_app.reports.grid import render_grid
from sessions_app.views.access import is_htmx, refusal_page
from sessions_app.views.confirming import REFUSED, Question, confirm, get_or_post
from sessions_app.views.joining import board_url, seat_context


def board(request: HttpRequest, session: Session, entry: Entry, error: str = "") -> HttpResponse:
    play, fleet = Position(session), _visible_fleet(session, entry)
    damage = _damage(fleet, play.history) if fleet else {}
    context = {
        **seat_context(request, session, entry),
        **damage,
        "grid": render_grid(
            "Your board",
            ships=fleet.ships if fleet else (),
            shots=shots_on(fleet, play.history.calls) if fleet else {},
            interactive=True,
        ),
        "last": play.history.last,
        "check": play.check if session.is_locked else "",
        "claim_words": on_air.claim(entry),
        "claimed": session.is_locked and waiting_claims(session).filter(entry=entry).exists(),
        "elimination": damage.get("eliminated")
        and entry.eliminations.standing().select_related("call").first(),
        "published": session.is_closed and session.disclosures.filter(entry=entry).exists(),
        "error": error,
    }
    template = "calls/board.html#private" if is_htmx(request) else "calls/board.html"
    return render(request, template, context, status=REFUSED if error else 200)


@require_POST
@player_page
def claim(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    try:
        claims.queue_claim(session, entry)
    except Refused as refusal:
        return board(request, session, entry, error=str(refusal))
    return (
        board(request, session, entry) if is_htmx(request) else redirect(board_url(session, entry))
    )


@require_safe
@player_page
def card(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    fleet = _visible_fleet(session, entry)
    if fleet is None:
        return refusal_page(request, "Your fleet is sealed until the roster is locked.", 403)
    context = {
        "session": session,
        "entry": entry,
        "ships": fleet.ships,
        "grid": render_grid("Your fleet", ships=fleet.ships),
        "claim_words": on_air.claim(entry),
    }
    return render(request, "calls/card.html", context)


@require_safe
@player_page
def proof(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if not session.is_locked:
        return refusal_page(request, "There is nothing to prove until the roster is locked.", 403)
    filename = f"battleship-{session.code}-fleet-{entry.seed}.json"
    return JsonResponse(
        proof_of(session, entry),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


@get_or_post
@player_page
def publish(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    question = Question(
        "Publish your fleet?",
        "Anyone can then see where your ships lay, and check that they were not all sunk. "
        "This cannot be taken back.",
        "Publish",
        done="Your fleet is now in the public record.",
    )
    back = f"{session.board_url}?player={entry.pk}&stay"
    return confirm(
        request, session, question, lambda _: claims.publish_fleet(session, entry), back=back
    )


def _visible_fleet(session: Session, entry: Entry) -> Fleet | None:
    return None if session.sealed and not session.is_locked else fleet_of(session, entry)


def _damage(fleet: Fleet, history: History) -> dict[str, Any]:
    """The page as it stands without scripts. radio/board.js keeps the same things up to date."""
    called = set(history.called)
    ships = [(ship.name, called.issuperset(ship.cells)) for ship in fleet.ships]
    result = "miss" if history.last else ""
    for ship, (_, is_sunk) in zip(fleet.ships, ships, strict=True):
        if history.last and history.last.coordinate in ship.cells:
            result = "sunk" if is_sunk else "hit"
    return {"ships": ships, "result": result, "eliminated": called >= fleet.cells}
