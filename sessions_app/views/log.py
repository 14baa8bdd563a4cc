"""The log: its public part for anyone, and all of it for the hosts."""

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from sessions_app.domain.events import sentence_of
from sessions_app.models import LogEntry, Session
from sessions_app.views.access import host_page, public_page

_PAGE_SIZE = 100


@require_safe
@public_page
def public_log(request: HttpRequest, session: Session) -> HttpResponse:
    return _log_page(request, session, session.log.filter(public=True), for_hosts=False)


@require_safe
@host_page
def full_log(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    return _log_page(request, session, session.log.all(), for_hosts=True)


def _log_page(
    request: HttpRequest, session: Session, entries: QuerySet[LogEntry], for_hosts: bool
) -> HttpResponse:
    newest_first = entries.select_related("by").order_by("-pk")
    page = Paginator(newest_first, _PAGE_SIZE).get_page(request.GET.get("page"))
    lines = [
        {
            "at": entry.created_at,
            "text": sentence_of(entry),
            "by": entry.by,
            "public": entry.public,
            "note": entry.private_note if for_hosts else "",
        }
        for entry in page
    ]
    context = {"session": session, "page": page, "lines": lines, "for_hosts": for_hosts}
    return render(request, "sessions/log.html", context)
