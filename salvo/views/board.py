"""A player's private page."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from salvo.domain.board import left_ahead_by, own_ships, past_orders
from salvo.domain.charts import known_chart
from salvo.domain.orders.allowed import (
    is_in_play,
    may_order,
    uses_orders_ahead,
    warnings_for,
    why_no_orders_ahead,
)
from salvo.domain.position import Position
from salvo.domain.summaries import round_status, standing_of, standings_with_places
from salvo.rules.orders import list_cells
from sessions_app.models import Entry, Session
from sessions_app.views.boards import seat_context
from sessions_app.views.confirming import REFUSED


def board(
    request: HttpRequest,
    session: Session,
    entry: Entry,
    errors: Sequence[object] = (),
    typed: str = "",
) -> HttpResponse:
    """`errors` say why the orders in `typed` were refused."""
    context = {**seat_context(request, session, entry), "errors": errors}
    if session.is_locked:
        position = Position.of(session)
        context |= _game_context(position, position.numbers[entry.pk])
    saved = context.get("saved")
    context["typed"] = saved.shots if saved and not errors else typed
    return render(request, "salvo/board.html", context, status=REFUSED if errors else 200)


def _game_context(position: Position, player: int) -> dict[str, Any]:
    game, status = position.game, round_status(position)
    in_play, takes_orders = is_in_play(position, player), may_order(position, player)
    context: dict[str, Any] = {
        "round": status,
        "in_play": in_play,
        "may_order": takes_orders,
        "standing": standing_of(position, player),
        "players": len(position.entries),
        "chart": known_chart(position, player, interactive=in_play),
        "ships": own_ships(position, player),
        "has_left": player in position.departed,
        "afloat": len(game.active),
        "latest": position.bulletin(len(game.rounds)) if game.rounds else None,
        "newly_hit": list_cells(game.newly_hit(player)),
        "newly_sunk": [list_cells(ship.cells) for ship in game.newly_sunk(player)],
        "past": past_orders(position, player),
        "resolves": position.options.resolves,
    }
    if in_play:
        context["missed_last"] = position.playing.misses_in_a_row(player) > 0
        if saved := position.orders.get(player):
            context |= {"saved": saved, "warnings": warnings_for(position, player, saved.cells)}
        context |= _ahead_context(position, player)
    else:
        context["standing"] = next(
            each for each in standings_with_places(position) if each.number == player
        )
    return context


def _ahead_context(position: Position, player: int) -> dict[str, Any]:
    may_leave = not why_no_orders_ahead(position, player)
    return {
        "ahead": [left for left in left_ahead_by(position, player) if may_leave or left.shots],
        "may_leave_ahead": may_leave,
        "uses_orders_ahead": uses_orders_ahead(position),
    }
