"""The private links with which players whom a host added take their seats."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.models import User
from common.web.addresses import absolute_url, reach
from common.web.spreadsheets import csv_response
from sessions_app.models import SeatLink, Session
from sessions_app.queries.search import PAGE_SIZE
from sessions_app.services import seats
from sessions_app.views.access import host_page
from sessions_app.views.confirming import Question, confirm, get_or_post


@require_safe
@host_page
def links(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    page = Paginator(_usable(session), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "session": session,
        "page": page,
        "links": [(pk, name, seat_link_url(request, session, token)) for pk, name, token in page],
        **reach(absolute_url(request, "/")),
    }
    return render(request, "sessions/links.html", context)


@require_safe
@host_page
def links_csv(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    rows = [(name, seat_link_url(request, session, token)) for _, name, token in _usable(session)]
    return csv_response(f"{session.code}-links.csv", [("Name", "Private link"), *rows])


@get_or_post
@host_page
def replace_link(request: HttpRequest, session: Session, host: User, pk: int) -> HttpResponse:
    entry = get_object_or_404(session.entries, pk=pk)
    question = Question(
        f"Replace the link of {entry.name}?",
        "The old link stops working. If anyone came in by it, the seat is signed out everywhere.",
        "Replace the link",
        grave=True,
        done=f"{entry.name} has a new link.",
    )
    return confirm(
        request,
        session,
        question,
        lambda _: seats.replace_link(session, entry, host),
        back=reverse("sessions:links", args=[session.code]),
    )


def seat_link_url(request: HttpRequest, session: Session, token: str) -> str:
    return absolute_url(request, reverse("sessions:seat_link", args=[session.code, token]))


def _usable(session: Session) -> list[tuple[int, str, str]]:
    """Entry, name and token of each link that still works, the newest first."""
    usable = SeatLink.objects.filter(
        ended_at=None, seat__entries__session=session, seat__entries__computer=False
    )
    return list(usable.order_by("-pk").values_list("seat__entries", "seat__entries__name", "token"))
