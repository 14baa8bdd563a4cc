"""A host prints the cards of paper seats. A GET shows no fleet: only the logged POST does (R21)."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.models import User
from calls.domain.cards import batches, card_of, print_cards, printed_names
from calls.forms import CardsForm
from calls.rules.formats import Format
from calls.views.access import host_page
from common import refusals
from sessions_app.models import Session
from sessions_app.views.confirming import REFUSED, get_or_post


@get_or_post
@host_page
def cards(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    if request.method != "POST":
        return _list(request, session)
    form = CardsForm(request.POST)
    if not form.is_valid():
        return _list(request, session, _("Choose the cards to print from this list."))
    with refusals.Attempt() as attempt:
        entries = print_cards(session, host, **form.cleaned_data)
        context = {
            "session": session,
            "format": Format.of(session.options),
            "cards": [card_of(session, entry) for entry in entries],
        }
        return render(request, "calls/paper_cards.html", context)
    return _list(request, session, str(attempt.refusal))


def _list(request: HttpRequest, session: Session, error: str = "") -> HttpResponse:
    context = {
        "session": session,
        "page": batches(session).get_page(request.GET.get("page")),
        "printed": printed_names(session),
        "error": error,
    }
    return render(request, "calls/paper_seats.html", context, status=REFUSED if error else 200)
