"""The moderator enters orders that players sent by message (S4).

Showing what was understood takes a POST, unlike other previews: secret orders in an address would
stay in the browser's history and in a proxy's log.
"""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from accounts.models import User
from common.english import list_words
from common.errors import Refused
from salvo.forms.orders import PasteForm
from salvo.queries.orders import warnings_for
from salvo.queries.position import Position
from salvo.queries.summaries import RoundStatus, round_status
from salvo.rules import list_cells
from salvo.rules.pasted_orders import Reading, read_lines, read_message
from salvo.services.orders import enter_orders, withdraw_orders
from salvo.services.preconditions import what_has_changed as news
from salvo.views.access import moderator_page
from sessions_app.views.access import refusal_page
from sessions_app.views.confirming import REFUSED, Question, confirm, get_or_post, posted


def paste_form(state: Position, data: QueryDict | None = None, chosen: str = "") -> PasteForm:
    by_name = sorted(state.game.ocean.players, key=lambda player: state.entry(player).folded_name)
    return PasteForm(data, {player: state.name(player) for player in by_name}, chosen)


@get_or_post
@moderator_page
def enter(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    session, status = state.session, round_status(state)
    if status is None:
        return refusal_page(request, "The game is over, so it takes no orders.", 409)
    form = paste_form(state, posted(request), request.GET.get("player", ""))
    readings = _read(state, status, form.cleaned_data) if form.is_valid() else []
    rows = [_row(state, status, reading) for reading in readings]
    problems = any(row["problem"] for row in rows)
    orders = {} if problems else {each.player: each.cells for each in readings if each.player}
    understood = ";".join(f"{player}:{list_cells(cells)}" for player, cells in orders.items())
    if understood and form.cleaned_data["move"] not in ("", state.move):
        form.add_error(None, f"{news(state)} Do these orders belong to round {status.number}?")
        understood = ""
    if understood and understood == form.cleaned_data["checked"] and "again" not in request.POST:
        try:
            enter_orders(session, host, orders, form.cleaned_data["move"])
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"Orders saved for {list_words(state.named(orders))}.")
            return redirect(session.dashboard_url)
    form.fields["message"].widget.attrs["autofocus"] = not form.is_bound
    context = {
        "session": session,
        "round": status,
        "form": form,
        "rows": rows,
        "understood": understood,
        "move": state.move,
    }
    refused = problems or form.errors
    return render(request, "salvo/enter.html", context, status=REFUSED if refused else 200)


@get_or_post
@moderator_page
def withdraw(request: HttpRequest, state: Position, host: User, player: int) -> HttpResponse:
    if player not in state.game.ocean.players:
        raise Http404
    question = Question(
        f"Withdraw the orders entered for {state.name(player)}?",
        "They then have none for this round, and get random shots unless others come.",
        "Withdraw the orders",
        grave=True,
    )
    session = state.session
    return confirm(
        request, session, question, lambda data: withdraw_orders(session, host, player, **data)
    )


def _read(state: Position, status: RoundStatus, data: dict[str, Any]) -> Sequence[Reading]:
    size = state.game.ocean.size
    if data["player"]:
        return [read_message(data["message"], data["player"], allowed=status.shots, size=size)]
    return read_lines(data["message"], state.names, allowed=status.shots, size=size)


def _row(state: Position, status: RoundStatus, reading: Reading) -> dict[str, Any]:
    row: dict[str, Any] = {"line": reading.line, "text": reading.text, "problem": reading.problem}
    player, game = reading.player, state.game
    if player is None:
        return row
    row["name"] = state.name(player)
    if player not in game.active:
        row["problem"] = f"This player is out of the game ({state.status(player)})."
    if row["problem"]:
        return row
    row["shots"] = list_cells(reading.cells)
    row["warnings"] = warnings_for(state, player, reading.cells)
    if (saved := state.orders.get(player)) and saved.cells != reading.cells:
        row["warnings"].append(f"Replaces {list_cells(saved.cells)}, {saved.get_source_display()}.")
    return row
