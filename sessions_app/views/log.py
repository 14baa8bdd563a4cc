"""The log of a session or a series: its public part for anyone, and all of it for the hosts."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from sessions_app.domain.autopilot import is_by_site
from sessions_app.domain.events import sentence_of
from sessions_app.models import Hosted

_PAGE_SIZE = 100


@require_safe
def log(request: HttpRequest, hosted: Hosted, host: User | None = None) -> HttpResponse:
    for_hosts = host is not None
    entries = hosted.log.all() if for_hosts else hosted.log.filter(public=True)
    newest_first = entries.select_related("by").order_by("-pk")
    page = Paginator(newest_first, _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "hosted": hosted,
        type(hosted).__name__.lower(): hosted,  # The frame's name for it.
        "frame": f"{hosted.template_folder}/{'host_page' if for_hosts else 'page'}.html",
        "page": page,
        "lines": [(entry, sentence_of(entry), is_by_site(hosted, entry)) for entry in page],
        "for_hosts": for_hosts,
    }
    return render(request, "sessions/log.html", context)
