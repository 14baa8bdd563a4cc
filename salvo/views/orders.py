"""A player sends orders, for this round or for later ones (S11), by the chooser if need be."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from common import refusals
from common.errors import Refused
from salvo.domain.board import left_ahead_by
from salvo.domain.orders.allowed import (
    fault_ahead,
    fault_in,
    orders_ahead,
    shots_allowed,
    why_no_orders_ahead,
    would_resolve,
)
from salvo.domain.orders.choosing import Choice
from salvo.domain.orders.saving import (
    WouldResolve,
    leave_orders_ahead,
    position_once_started,
    require_open_round,
    save_orders,
)
from salvo.domain.position import Position
from salvo.forms import AheadForm, OrdersForm
from salvo.rules.orders import MAX_SHOTS, list_cells
from salvo.views.board import board
from sessions_app.models import Entry, Session
from sessions_app.views.access import player_page
from sessions_app.views.boards import board_url
from sessions_app.views.confirming import REFUSED, get_or_post


@get_or_post
@player_page
def orders(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if request.method != "POST":
        return redirect(board_url(session, entry))
    form = OrdersForm(request.POST)
    if form.is_valid():
        with refusals.shown_on(form):
            return _ask_or_save(request, position_once_started(session), entry, form)
        session.refresh_from_db()
    errors = [error for errors in form.errors.values() for error in errors]
    return board(request, session, entry, errors, request.POST.get("shots", "").replace("\0", ""))


@get_or_post
@player_page
def ahead(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if not session.is_locked:
        raise Refused(_("This game has not started."), status=409)
    position = Position.of(session)
    player = position.numbers[entry.pk]
    if reason := why_no_orders_ahead(position, player):
        raise Refused(reason, status=409)
    boxes = {box.number: box for box in AheadForm.edited_in(request.POST)}
    # A box is out of date if its round has opened since the page was loaded.
    late = [boxes.pop(number) for number in boxes.keys() - orders_ahead(position, player).keys()]
    choices = {number: _read_box(position, box) for number, box in boxes.items() if box.is_valid()}
    unsure = {n: choice for n, choice in choices.items() if _must_ask(boxes[n], choice)}
    attempt, has_errors = (
        refusals.Attempt(),
        bool(late) or any(box.errors for box in boxes.values()),
    )
    if request.method == "POST" and not (has_errors or unsure):
        with attempt:
            return _save_ahead(request, session, entry, choices)
    context = {
        "session": session,
        "entry": entry,
        "back": board_url(session, entry),
        "refusal": attempt.refusal,
        "late": late,
        "is_unsaved": request.method == "POST",
        "rounds": [
            (left, boxes.get(left.round), unsure.get(left.round))
            for left in left_ahead_by(position, player)
        ],
    }
    status = REFUSED if attempt.refusal or has_errors else 200
    return render(request, "salvo/ahead.html", context, status=status)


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
            return _save_orders(request, position.session, entry, form, choice)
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


def _save_orders(
    request: HttpRequest, session: Session, entry: Entry, form: OrdersForm, choice: Choice
) -> HttpResponse:
    data = form.cleaned_data
    saved = save_orders(session, entry, choice.cells, data["round"], may_resolve=data["warned"])
    # The board shows the receipt, unless these orders were the last that the round awaited.
    # In a try-out they always are, and its board leads with what they did.
    if saved.round.publications.exists() and not session.is_tryout:
        words = _("Orders saved: %(cells)s. Round %(round)s is now resolved.")
        receipt = {"cells": list_cells(saved.cells), "round": saved.round.number}
        messages.success(request, words % receipt)
    return redirect(board_url(session, entry))


def _read_box(position: Position, box: AheadForm) -> Choice:
    """Whatever is wrong with the box's shots is added to its errors."""
    choice = Choice.of(box.cleaned_data["shots"], position.game.ocean.size, MAX_SHOTS, box.answer)
    if choice.text and not choice.suggestion.mentions:
        box.add_error(None, choice.off_the_grid or _("That names no cell. Name cells such as D4."))
    elif problem := choice.unreadable or fault_ahead(position, choice.cells):
        box.add_error(None, problem)
    elif choice.text and box.answer is not None and not choice.cells:
        box.add_error(None, _("Orders need at least one shot."))
    return choice


def _must_ask(box: AheadForm, choice: Choice) -> bool:
    """Whether the box gets the chooser. An empty one only takes its orders back."""
    is_clear = choice.suggestion.certain or (box.answer is not None and not box.errors)
    return bool(choice.suggestion.mentions) and not is_clear


def _save_ahead(
    request: HttpRequest, session: Session, entry: Entry, choices: dict[int, Choice]
) -> HttpResponse:
    orders = {number: choice.cells for number, choice in choices.items()}
    leave_orders_ahead(session, entry, orders)
    for number, cells in orders.items():
        words = _("Left for round %(round)s: %(cells)s.")
        if not cells:
            words = _("You have left no orders for round %(round)s.")
        messages.success(request, words % {"round": number, "cells": list_cells(cells)})
    return redirect(f"{request.path}?player={entry.pk}")
