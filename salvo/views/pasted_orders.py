"""The moderator enters orders that players sent by message (S4)."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.words import list_words
from salvo.domain.orders.allowed import restored_by_withdrawing, would_resolve
from salvo.domain.orders.pastes import Review
from salvo.domain.orders.saving import enter_orders, withdraw_orders
from salvo.domain.position import Position, what_has_changed
from salvo.domain.summaries import round_status
from salvo.forms import PasteForm
from salvo.rules.orders import list_cells
from salvo.views.access import moderator_page
from sessions_app.domain.change import require_hidden_fields
from sessions_app.forms.lifecycle import MoveForm
from sessions_app.forms.lists import Checklist
from sessions_app.views.confirming import REFUSED, Question, confirm, get_or_post, posted
from sessions_app.views.list_preview import Preview


@get_or_post
@moderator_page
def enter(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    if position.round is None:
        raise Refused(_("The game is over, so it takes no orders."), status=409)
    files, initial = request.FILES or None, {"player": request.GET.get("player")}
    form = PasteForm(posted(request), position, files=files, initial=initial)
    form.fields["message"].widget.attrs["autofocus"] = not form.is_bound
    page, save = partial(_page, request, form), partial(_save, request, form.review, host)
    if not form.is_bound:
        return page()
    return Preview(request, page, form.review.objections, save, form.corrected).answer(form)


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


def _save(request: HttpRequest, review: Review, host: User, checklist: Checklist) -> HttpResponse:
    position, orders = review.position, review.orders(checklist.ticked_lines)
    move, is_warned = request.POST.get("move", ""), "warned" in request.POST
    require_hidden_fields(move)
    published = enter_orders(
        position.session, host, orders, move, may_resolve=is_warned, seen=position.orders
    )
    words = _("Orders saved for %(names)s.") % {"names": list_words(position.named(orders))}
    if published:
        words += " " + _("Round %(round)s is published.") % {"round": position.round_number}
    messages.success(request, words)
    if left_out := review.left_out(checklist.lines, orders):
        words = _("Nothing was ticked for %(names)s, so their messages were not used.")
        messages.warning(request, words % {"names": list_words(left_out)})
    return redirect(position.session.dashboard_url)


def _page(request: HttpRequest, form: PasteForm, status: int = 200, **context: Any) -> HttpResponse:
    review, position, rows = form.review, form.review.position, context.get("rows", [])
    if request.POST.get("move", "") not in ("", position.move):
        question = _("Do these orders belong to round %(round)s?")
        question %= {"round": position.round_number}
        status, context["refusal"] = REFUSED, f"{what_has_changed(position)} {question}"
    orders = review.orders([row["line"] for row in rows if row["is_ticked"]])
    for row in rows:
        row["choice"] = review.choice(row["line"], row["is_ticked"])
        row["notes"] = review.notes(row["line"], orders)
        row["label"] = dict(form.senders).get(row["line"].text)
    context |= {
        "session": position.session,
        "round": round_status(position),
        "form": form,
        "move": position.move,
        "replacing": review.saved_for([row["line"] for row in rows]),
        "publishes": bool(orders) and would_resolve(position, orders),
    }
    return render(request, "salvo/enter.html", context, status=status)
