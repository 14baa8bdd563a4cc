"""A player's private page, and their orders."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.errors import Refused
from common.web.status import form_status
from salvo.forms.orders import OrdersForm
from salvo.models import Orders
from salvo.queries.orders import warnings_for
from salvo.queries.position import Position
from salvo.queries.summaries import round_status, standing_of
from salvo.reports.charts import player_chart
from salvo.rules import RoundResult, list_cells
from salvo.services.orders import save_orders
from salvo.views.access import MODE
from sessions_app.models import Entry, Session
from sessions_app.views.access import is_htmx, player_page
from sessions_app.views.confirming import get_or_post
from sessions_app.views.joining import board_url, seat_context


@dataclass(frozen=True)
class PastOrders:
    round: int
    shots: list[tuple[str, str]]
    random: bool
    note: str


def board(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    return _page(request, session, entry, OrdersForm())


@get_or_post
@partial(player_page, mode=MODE)
def orders(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if request.method != "POST":
        return redirect(board_url(session, entry))
    form = OrdersForm(request.POST)
    if form.is_valid():
        try:
            saved = save_orders(
                session, entry, form.cleaned_data["shots"], form.cleaned_data["round"]
            )
        except Refused as refusal:
            form.add_error("shots", str(refusal))
            session.refresh_from_db()
        else:
            # The page shows the receipt, unless these orders were the last that the round awaited.
            if saved.round.publications.exists():
                receipt = f"Orders saved: {list_cells(saved.cells)}."
                messages.success(request, f"{receipt} {saved.round} is now resolved.")
            return redirect(board_url(session, entry))
    return _page(request, session, entry, form)


def _page(request: HttpRequest, session: Session, entry: Entry, form: OrdersForm) -> HttpResponse:
    context = seat_context(request, session, entry)
    context["errors"] = [error for errors in form.errors.values() for error in errors]
    if session.is_locked:
        state = Position.of(session)
        context |= _game_context(state, state.numbers[entry.pk])
    if form.is_bound:
        context["typed"] = form.data.get("shots", "").replace("\0", "")
    template = "salvo/board.html#private" if is_htmx(request) else "salvo/board.html"
    return render(request, template, context, status=form_status(form))


def _game_context(state: Position, player: int) -> dict[str, Any]:
    game, status = state.game, round_status(state)
    in_play = status is not None and player in game.active
    may_order = in_play and not state.is_frozen and not state.deadline_has_passed
    context = {
        "round": status,
        "in_play": in_play,
        "may_order": may_order,
        "standing": standing_of(state, player),
        "chart": player_chart(game, player, interactive=may_order),
        "ships": [
            {
                "cells": [(str(cell), cell in game.damage) for cell in ship.cells],
                "hits": len(game.damage.intersection(ship.cells)),
                "sunk": game.is_sunk(ship),
            }
            for ship in game.ocean.ships_of(player)
        ],
        "afloat": len(game.active),
        "latest": state.bulletin(len(game.rounds)) if game.rounds else None,
        "newly_hit": list_cells(game.newly_hit(player)),
        "past": [
            _past_orders(state, result, player)
            for result in reversed(game.rounds)
            if player in result.volleys
        ],
        "resolves": state.options.resolves,
    }
    if status and in_play:
        context["missed_last"] = game.misses_in_a_row(player) > 0
        context |= _saved_context(state, player, status.shots)
    return context


def _saved_context(state: Position, player: int, allowed: int) -> dict[str, Any]:
    saved = state.orders.get(player)
    if saved is None:
        return {}
    return {
        "saved": {
            "id": saved.pk,
            "shots": list_cells(saved.cells),
            "at": saved.created_at,
            "source": _note(saved),
            "warnings": warnings_for(state, player, saved.cells),
        },
        "typed": saved.shots,
    }


def _past_orders(state: Position, result: RoundResult, player: int) -> PastOrders:
    volley = result.volleys[player]
    results = ["hit" if shot.struck else "miss" for shot in result.fired_by(player)]
    results += ["not fired"] * (len(volley.cells) - len(results))
    if volley.random:
        note = "random: deadline missed"
    else:
        note = _note(state.orders_behind(state.publications[result.number - 1])[player])
    shots = list(zip(map(str, volley.cells), results, strict=True))
    return PastOrders(result.number, shots, volley.random, note)


def _note(saved: Orders) -> str:
    return "" if saved.source == Orders.Source.PLAYER else saved.get_source_display()
