"""A player's own pages. Apart from printed paper cards, only these show a fleet that is afloat."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from calls.domain import claims, commentary, fleets, on_air
from calls.domain.board import (
    all_stand_alike,
    damage_to,
    fate_of,
    fleet_in_words,
    gunnery_of,
    is_over,
    is_sealed,
    phrases_to_speak,
    shots_on_board,
)
from calls.domain.cards import card_of
from calls.domain.position import Position, shared_position, waiting_claims
from calls.domain.record import proof_of
from calls.rules.formats import Format
from common import refusals
from common.errors import Refused
from fleets.ships import SHIP_LENGTHS
from sessions_app.domain.grid import render_grid, ship_name
from sessions_app.live.blanks import Words, fill_in_blank
from sessions_app.models import Entry, Session
from sessions_app.views.access import is_htmx, player_page
from sessions_app.views.boards import board_url, has_ordinary_seat, nobody, seat_context, seat_words
from sessions_app.views.confirming import REFUSED, Question, confirm, get_or_post

_BOARD = "calls/board.html"


def board(request: HttpRequest, session: Session, entry: Entry, error: str = "") -> HttpResponse:
    position = shared_position(session)
    template = f"{_BOARD}#private" if is_htmx(request) else _BOARD
    gunnery = gunnery_of(position, entry) if position.format.fire else None
    words = _own_words(request, position, entry, aim=gunnery.aim.cell if gunnery else "")
    # A crowd asks for its boards as it joins, and again at the lock. A call sets off no request.
    if all_stand_alike(position) and has_ordinary_seat(session, entry) and not error:
        return fill_in_blank(
            request,
            session,
            template,
            lambda words: _context(request, position, nobody(session), words),
            words,
        )
    context = {**_context(request, position, entry, words), "gunnery": gunnery, "error": error}
    return render(request, template, context, status=REFUSED if error else 200)


def _own_words(request: HttpRequest, position: Position, entry: Entry, aim: str) -> Words:
    """All that tells two boards apart before the first call."""
    session = position.session
    fleet = None if is_sealed(session) else fleets.fleet_of(session, entry)
    ships = fleet.ships if fleet else ()
    shots = shots_on_board(position, fleet) if fleet else {}
    return {
        **seat_words(request, session, entry),
        "player_name": entry.name,
        "seed": str(entry.seed),
        "grid": render_grid(_("Your board"), ships=ships, shots=shots, aim=aim, interactive=True),
        **{ship.name: " ".join(map(str, ship.cells)) for ship in ships},
        "fleet_words": " ".join(fleet_in_words(fleet)) if fleet else "",
        "claim_words": on_air.claim(entry),
        "notifications": render_to_string(f"{_BOARD}#notifications", {"session": session}, request),
    }


def _context(
    request: HttpRequest, position: Position, entry: Entry, words: Words
) -> dict[str, Any]:
    session = position.session
    damage = damage_to(position, entry)
    is_out = damage is not None and damage.is_out
    return {
        **seat_context(request, session, entry),
        **(commentary.latest_call(position) if session.is_locked else {}),
        **words,
        "format": position.format,
        "damage": damage,
        "fate": fate_of(position, entry),
        "is_over": is_over(position),
        "ships": [(kind, ship_name(kind), words[kind]) for kind in SHIP_LENGTHS] if damage else [],
        "claimed": is_out and waiting_claims(session).filter(entry=entry).exists(),
        "elimination": is_out and entry.eliminations.in_force().select_related("call").first(),
        "published": session.is_closed and session.disclosures.filter(entry=entry).exists(),
        "phrases": phrases_to_speak(session.language),
    }


@require_POST
@player_page
def claim(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    with refusals.Attempt() as attempt:
        claims.queue_claim(session, entry)
    session.refresh_from_db()
    if attempt.refusal:
        return board(request, session, entry, error=str(attempt.refusal))
    return (
        board(request, session, entry) if is_htmx(request) else redirect(board_url(session, entry))
    )


@require_safe
@player_page
def card(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if is_sealed(session):
        raise Refused(_("Your fleet is sealed until the roster is locked."), status=403)
    context = {"session": session, "entry": entry, "format": Format.of(session.options)}
    return render(
        request,
        "calls/own_card.html",
        {**context, "card": card_of(session, entry, _("Your fleet"))},
    )


@require_safe
@player_page
def proof(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if not session.is_locked:
        raise Refused(_("There is nothing to prove until the roster is locked."), status=403)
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
        _("Publish your fleet?"),
        _(
            "Anyone can then see where your ships lay, and check that they were not all sunk. "
            "This cannot be taken back."
        ),
        _("Publish"),
        done=_("Your fleet is now in the public record."),
    )
    back = f"{session.board_url}?player={entry.pk}&stay"
    return confirm(
        request, session, question, lambda data: fleets.publish_fleet(session, entry), back=back
    )
