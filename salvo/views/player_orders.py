"""A player sends orders, for this round or a later one, by way of the chooser if need be."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from common.errors import Refused
from salvo.forms.orders import AheadForm, OrdersForm
from salvo.queries.choosing import Choice
from salvo.queries.orders import (
    fault_ahead,
    fault_in,
    orders_ahead,
    shots_allowed,
    why_no_orders_ahead,
    would_resolve,
)
from salvo.queries.position import Position
from salvo.rules import MAX_SHOTS, list_cells
from salvo.services.orders import (
    WouldResolve,
    leave_orders_ahead,
    position_once_started,
    require_open_round,
    save_orders,
)
from salvo.views.access import MODE
from salvo.views.board import board
from sessions_app.models import Entry, Session
from sessions_app.views.access import player_page, refusal_page
from sessions_app.views.boards import board_url
from sessions_app.views.confirming import REFUSED, get_or_post, posted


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


@get_or_post
@partial(player_page, mode=MODE)
def ahead(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if not session.is_locked:
        return refusal_page(request, _("This game has not started."), 409)
    position = Position.of(session)
    player = position.numbers[entry.pk]
    if reason := why_no_orders_ahead(position, player):
        return refusal_page(request, reason, 409)
    form = AheadForm(posted(request))
    if form.is_valid():
        try:
            return _leave_ahead(request, position, entry, form)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    left = orders_ahead(position, player)
    context = {
        "session": session,
        "entry": entry,
        "back": board_url(session, entry),
        "errors": _errors(form),
        "typed": _typed(form),
        "rounds": [
            (number, list_cells(cells), str(number) == form.data.get("round"))
            for number, cells in left.items()
        ],
    }
    return render(request, "salvo/ahead.html", context, status=REFUSED if form.errors else 200)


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
    about = {"round": number, "allowed": allowed, "publishes": publishes}
    return _chooser(
        request, position.session, entry, choice, problem if data["chosen"] else "", about
    )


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


def _leave_ahead(
    request: HttpRequest, position: Position, entry: Entry, form: AheadForm
) -> HttpResponse:
    session, data = position.session, form.cleaned_data
    choice = Choice.of(data["shots"], position.game.ocean.size, MAX_SHOTS, form.answer)
    problem = choice.unreadable or fault_ahead(position, choice.cells)
    if data["shots"] and not choice.can_be_saved(problem, was_confirmed=data["chosen"]):
        about = {"round": data["round"]}
        return _chooser(request, session, entry, choice, problem if data["chosen"] else "", about)
    leave_orders_ahead(session, entry, {data["round"]: choice.cells})
    words = _("Left for round %(round)s: %(cells)s.")
    if not choice.cells:
        words = _("You have left no orders for round %(round)s.")
    messages.success(request, words % {"round": data["round"], "cells": choice.shots})
    return redirect(f"{reverse('salvo:ahead', args=[session.code])}?player={entry.pk}")


def _chooser(
    request: HttpRequest,
    session: Session,
    entry: Entry,
    choice: Choice,
    problem: str,
    about: dict[str, Any],
) -> HttpResponse:
    """Raises `Refused` if the message has no cell in it, and so nothing to tick."""
    if not choice.suggestion.mentions:
        raise Refused(choice.off_the_grid or _("That names no cell. Name cells such as D4."))
    context = {"session": session, "entry": entry, "choice": choice, "problem": problem, **about}
    context["back"] = board_url(session, entry)
    return render(request, "salvo/choose.html", context, status=REFUSED if problem else 200)


def _errors(form: OrdersForm) -> list[object]:
    return [error for errors in form.errors.values() for error in errors]


def _typed(form: OrdersForm) -> str:
    return str(form.data.get("shots", "")).replace("\0", "")
