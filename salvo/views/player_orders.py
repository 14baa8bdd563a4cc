"""A player sends orders, for this round, by way of the chooser if need be."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from common.errors import Refused
from salvo.domain.orders.allowed import fault_in, shots_allowed, would_resolve
from salvo.domain.orders.choosing import Choice
from salvo.domain.orders.saving import (
    WouldResolve,
    position_once_started,
    require_open_round,
    save_orders,
)
from salvo.domain.position import Position
from salvo.forms.orders import OrdersForm
from salvo.rules import list_cells
from salvo.views.access import MODE
from salvo.views.board import board
from sessions_app.models import Entry, Session
from sessions_app.views.access import player_page
from sessions_app.views.boards import board_url
from sessions_app.views.confirming import REFUSED, get_or_post


@get_or_post
@partial(player_page, mode=MODE)
def orders(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if request.method != "POST":
        return redirect(board_url(session, entry))
    form = OrdersForm(request.POST)
    if form.is_valid():
        try:
            return _ask_or_save(request, position_once_started(session), entry, form)
        except Refused as refusal:
            form.add_error(None, str(refusal))
            session.refresh_from_db()
    return board(request, session, entry, _errors(form), _typed(form))


def _ask_or_save(
    request: HttpRequest, position: Position, entry: Entry, form: OrdersForm
) -> HttpResponse:
    data, player = form.cleaned_data, position.numbers[entry.pk]
    allowed = shots_allowed(position)
    choice = Choice.of(data["shots"], position.game.ocean.size, allowed, form.answer)
    problem = choice.unreadable or fault_in(position, choice.cells, allowed)
    publishes = would_resolve(position, [player])
    if choice.can_be_saved(problem, was_confirmed=data["chosen"]):
        try:
            return _save(request, position.session, entry, form, choice)
        except WouldResolve:
            publishes = True
    number = require_open_round(position, player, data["round"]).number
    if not choice.suggestion.mentions:
        raise Refused(choice.off_the_grid or _("That names no cell. Name cells such as D4."))
    context = {
        "session": position.session,
        "entry": entry,
        "choice": choice,
        "problem": problem if data["chosen"] else "",
        "round": number,
        "allowed": allowed,
        "publishes": publishes,
        "back": board_url(position.session, entry),
    }
    status = REFUSED if context["problem"] else 200
    return render(request, "salvo/choose.html", context, status=status)


def _save(
    request: HttpRequest, session: Session, entry: Entry, form: OrdersForm, choice: Choice
) -> HttpResponse:
    data = form.cleaned_data
    saved = save_orders(session, entry, choice.cells, data["round"], may_resolve=data["warned"])
    # The board shows the receipt, unless these orders were the last that the round awaited.
    if saved.round.publications.exists():
        words = _("Orders saved: %(cells)s. Round %(round)s is now resolved.")
        receipt = {"cells": list_cells(saved.cells), "round": saved.round.number}
        messages.success(request, words % receipt)
    return redirect(board_url(session, entry))


def _errors(form: OrdersForm) -> list[object]:
    return [error for errors in form.errors.values() for error in errors]


def _typed(form: OrdersForm) -> str:
    return str(form.data.get("shots", "")).replace("\0", "")
