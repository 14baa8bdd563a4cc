"""The private links with which players take their seats."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from common import refusals
from common.addresses import absolute_url
from common.spreadsheets import csv_response
from sessions_app.domain import devices, handovers, seats
from sessions_app.domain.links import count_links_withheld, link_works, links_for
from sessions_app.domain.roster import PAGE_SIZE
from sessions_app.models import Session
from sessions_app.views.access import host_page, public_page, remembers_device
from sessions_app.views.confirming import Question, confirm, get_or_post
from sessions_app.views.devices import open_seat


@require_safe
@host_page
def links(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    page = Paginator(_named_links(session, host), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "session": session,
        "page": page,
        "links": [(pk, name, seat_link_url(request, session, token)) for pk, name, token in page],
        "withheld": count_links_withheld(session, host),
        "has_paper_seats": seats.printable_entries(session).exists(),
    }
    return render(request, "sessions/links.html", context)


@require_safe
@host_page
def links_csv(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    named = _named_links(session, host)
    rows = [(name, seat_link_url(request, session, token)) for _pk, name, token in named]
    return csv_response(f"{session.code}-links.csv", [(_("Name"), _("Private link")), *rows])


@get_or_post
@host_page
def replace_link(request: HttpRequest, session: Session, host: User, pk: int) -> HttpResponse:
    entry = get_object_or_404(session.entries, pk=pk)
    named = {"name": seats.player_name(entry)}
    question = Question(
        _("Replace the link of %(name)s?") % named,
        _(
            "The old link stops working. If anyone came in by it, the seat is signed out "
            "everywhere."
        ),
        _("Replace the link"),
        grave=True,
        done=_("%(name)s has a new link.") % named,
    )
    return confirm(
        request,
        session,
        question,
        lambda _data: handovers.replace_link(session, entry, host),
        back=reverse("sessions:links", args=[session.code]),
    )


@get_or_post
@remembers_device
@public_page
def seat_link(request: HttpRequest, session: Session, token: str) -> HttpResponse:
    """The GET neither uses the link nor names its player: chat apps fetch links to preview them."""
    device = devices.device_of(request)
    with refusals.Attempt() as attempt:
        if request.method == "POST":
            return open_seat(request, *handovers.redeem_link(device, token))
    error = attempt.refusal or ("" if link_works(token, device) else handovers.dead_link_sentence())
    context = {"session": session, "error": error}
    return render(request, "sessions/seat_link.html", context, status=attempt.status)


def seat_link_url(request: HttpRequest, session: Session, token: str) -> str:
    return absolute_url(request, reverse("sessions:seat_link", args=[session.code, token]))


def _named_links(session: Session, host: User) -> list[tuple[int, str, str]]:
    """The entry's id, the player's name and the token of each link, the newest first."""
    players = seats.players_in(session)
    return [(pk, players[pk][1], token) for pk, token in links_for(session, host).items()]
