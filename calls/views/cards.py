"""A host prints the cards of paper seats. A GET shows no fleet: only the logged POST does (R21)."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.models import User
from calls.domain.cards import batches, card_of, print_cards, printed_names
from calls.forms import CardsForm
from calls.rules.formats import Format
from common import refusals
from common.errors import Refused
from sessions_app.models import Session
from sessions_app.views.access import host_page
from sessions_app.views.confirming import get_or_post


@get_or_post
@host_page
def cards(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    context: dict[str, Any] = {"session": session, "format": Format.of(session.options)}
    with refusals.Attempt() as attempt:
        if request.method == "POST":
            if not (form := CardsForm(request.POST)).is_valid():
                raise Refused(_("Choose the cards to print from this list."))
            entries = print_cards(session, host, **form.cleaned_data)
            context["cards"] = [card_of(session, entry) for entry in entries]
            return render(request, "calls/paper_cards.html", context)
    page = batches(session).get_page(request.GET.get("page"))
    context |= {"page": page, "printed": printed_names(session), "error": attempt.refusal}
    return render(request, "calls/paper_seats.html", context, status=attempt.status)
