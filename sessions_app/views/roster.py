"""The roster, and a host's actions on it and on single players."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.db.models.functions import TruncMinute
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from accounts.models import User
from common.text import clean_line
from common.times import format_time
from common.words import number
from sessions_app.domain import outcomes, roster
from sessions_app.domain.roster import PAGE_SIZE, search
from sessions_app.domain.seats import substitutes_in
from sessions_app.forms.lifecycle import PrivateReasonForm
from sessions_app.forms.roster import FloodForm, NameForm
from sessions_app.models import Session, StatusChange
from sessions_app.views.access import host_page
from sessions_app.views.confirming import Question, confirm, get_or_post, posted

Kind = StatusChange.Kind


@require_safe
def players(request: HttpRequest, session: Session, host: User | None = None) -> HttpResponse:
    """The roster, for anyone. A host's has an action or two beside each name."""
    query = clean_line(request.GET.get("q", ""))
    found = search(session, query).order_by("folded_name", "pk")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    statuses, substitutes = outcomes.Statuses.of(session), substitutes_in(session)
    context = {
        "session": session,
        "query": query,
        "page": page,
        "rows": [(entry, statuses[entry.pk], substitutes.get(entry.pk)) for entry in page],
        "for_hosts": host is not None,
        "takes_resignations": host and outcomes.takes_resignations(session),
    }
    return render(request, "sessions/roster.html", context)


@get_or_post
@host_page
def rename(request: HttpRequest, session: Session, host: User, pk: int) -> HttpResponse:
    entry = get_object_or_404(session.entries, pk=pk)
    heading = _("Rename %(name)s") % {"name": entry.name}
    return confirm(
        request,
        session,
        Question(heading, _("Their fleet stays the same."), _("Rename")),
        lambda data: roster.rename(session, entry, data["name"], host),
        NameForm(posted(request), session, initial={"name": entry.name}),
        back=_players_url(session),
    )


@get_or_post
@host_page
def remove(request: HttpRequest, session: Session, host: User, pk: int) -> HttpResponse:
    entry = session.entries.filter(pk=pk).first()
    if entry is None:
        messages.warning(request, _("That player is already off the roster."))
        return redirect(_players_url(session))
    question = Question(
        _("Remove %(name)s?") % {"name": entry.name},
        _("They lose their place in this playoff, and cannot join it again.")
        if session.is_playoff
        else _("They can join again while registration is open, and get a new fleet."),
        _("Remove"),
        grave=True,
        done=_("%(name)s is off the roster.") % {"name": entry.name},
    )
    return confirm(
        request,
        session,
        question,
        lambda _data: roster.remove(session, entry, host),
        back=_players_url(session),
    )


@get_or_post
@host_page
def change_status(
    request: HttpRequest, session: Session, host: User, pk: int, kind: Kind
) -> HttpResponse:
    entry = get_object_or_404(session.entries, pk=pk)
    heading, button = {
        Kind.DISQUALIFIED: (_("Disqualify %(name)s?"), _("Disqualify %(name)s")),
        Kind.RESIGNED: (
            _("Record the resignation of %(name)s?"),
            _("Record the resignation of %(name)s"),
        ),
        Kind.REINSTATED: (_("Reinstate %(name)s?"), _("Reinstate %(name)s")),
    }[kind]
    named = {"name": entry.name}
    effect = outcomes.foresee(session, entry, kind) if session.is_locked else ""
    return confirm(
        request,
        session,
        Question(heading % named, effect, button % named, grave=kind != Kind.REINSTATED),
        lambda data: outcomes.change_status(session, entry, kind, host, **data),
        PrivateReasonForm(posted(request), effect),
    )


@get_or_post
@host_page
def clear_flood(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    def clear(data: dict[str, Any]) -> None:
        removed = roster.clear_flood(session, host, data["since"])
        done = _("Registration is closed, with %(count)s removed.")
        messages.success(request, done % {"count": number(removed)})

    form = FloodForm(posted(request), _joins_by_minute(session))
    question = Question(
        _("Stop a flood of registrations"),
        _(
            "This closes registration and removes all who joined from the time you choose, except "
            "those you added. Real players among them can join again when you reopen."
        ),
        _("Close and remove"),
        grave=True,
    )
    return confirm(request, session, question, clear, form)


def _players_url(session: Session) -> str:
    return reverse("sessions:players", args=[session.code])


def _joins_by_minute(session: Session) -> list[tuple[str, str]]:
    """Each minute in which people joined, newest first, so that a flood's start stands out."""
    minutes = (
        session.entries.filter(added_by_organizer=False)
        .values(minute=TruncMinute("joined_at"))
        .annotate(joins=Count("pk"), first=Min("joined_at"))
        .order_by("-minute")
    )
    choices, total = [], 0
    for row in minutes:
        total += row["joins"]
        label = ngettext(
            "%(time)s: removes %(count)s player", "%(time)s: removes %(count)s players", total
        ) % {"time": format_time(row["minute"], session.zone), "count": number(total)}
        choices.append((row["first"].isoformat(), label))
    return choices
