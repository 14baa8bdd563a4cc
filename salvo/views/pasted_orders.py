"""The moderator enters orders that players sent by message (S4).

Showing what was understood takes a POST, unlike other previews: secret orders in an address would
stay in the browser's history and in a proxy's log.
"""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from common import refusals
from common.errors import Refused
from common.words import list_words
from salvo.domain.orders.allowed import restored_by_withdrawing
from salvo.domain.orders.pastes import PasteReading, read_paste
from salvo.domain.orders.saving import enter_orders, withdraw_orders
from salvo.domain.position import Position, what_has_changed
from salvo.domain.summaries import round_status
from salvo.forms import PasteForm
from salvo.rules import list_cells
from salvo.views.access import moderator_page
from sessions_app.domain.change import require_hidden_fields
from sessions_app.forms.lifecycle import MoveForm
from sessions_app.views.access import refusal_page
from sessions_app.views.confirming import REFUSED, Question, confirm, get_or_post, posted


@get_or_post
@moderator_page
def enter(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    if position.round is None:
        return refusal_page(request, _("The game is over, so it takes no orders."), 409)
    form = PasteForm(posted(request), position, request.GET.get("player", ""))
    form.fields["message"].widget.attrs["autofocus"] = not form.is_bound
    if not form.is_valid():
        return _page(request, position, form, None)
    data, reading = form.cleaned_data, None
    with refusals.shown_on(form):
        warned_of = data["replacing"].split()
        reading = read_paste(position, data["message"], data["player"], form.decisions, warned_of)
        if reading.rows and form.is_stale:
            question = _("Do these orders belong to round %(round)s?")
            raise Refused(
                f"{what_has_changed(position)} {question % {'round': position.round_number}}"
            )
        if form.asks_to_save and reading.orders and not reading.has_problems:
            return _save(request, position, host, form, reading)
    return _page(request, position, form, reading)


@get_or_post
@moderator_page
def withdraw(request: HttpRequest, position: Position, host: User, player: int) -> HttpResponse:
    if player not in position.game.ocean.players:
        raise Http404
    effect = _("They then have none for this round, and get random shots unless others come.")
    if restored := restored_by_withdrawing(position, player):
        effect = _("The orders that they had before then count again: %(cells)s.")
        effect %= {"cells": list_cells(restored.cells)}
    question = Question(
        _("Withdraw the orders entered for %(name)s?") % {"name": position.label(player)},
        effect,
        _("Withdraw the orders"),
        grave=True,
        done=_("The orders are withdrawn."),
    )
    session = position.session
    return confirm(
        request,
        session,
        question,
        lambda data: withdraw_orders(session, host, player, **data),
        MoveForm(posted(request)),
    )


def _save(
    request: HttpRequest, position: Position, host: User, form: PasteForm, reading: PasteReading
) -> HttpResponse:
    data = form.cleaned_data
    require_hidden_fields(data["move"])
    published = enter_orders(
        position.session,
        host,
        reading.orders,
        data["move"],
        may_resolve=bool(data["warned"]),
        seen=position.orders,
    )
    words = _("Orders saved for %(names)s.") % {"names": list_words(position.named(reading.orders))}
    if published:
        words += " " + _("Round %(round)s is published.") % {"round": position.round_number}
    messages.success(request, words)
    if reading.left_out:
        words = _("Nothing was ticked for %(names)s, so their messages were not used.")
        messages.warning(request, words % {"names": list_words(reading.left_out)})
    return redirect(position.session.dashboard_url)


def _page(
    request: HttpRequest, position: Position, form: PasteForm, reading: PasteReading | None
) -> HttpResponse:
    context = {
        "session": position.session,
        "round": round_status(position),
        "form": form,
        "reading": reading,
        "move": position.move,
        # A paste that was begun in an earlier round must be checked again first.
        "may_save": reading and reading.rows and not form.is_stale,
    }
    is_refused = form.errors or (reading and reading.is_refused)
    return render(request, "salvo/enter.html", context, status=REFUSED if is_refused else 200)
