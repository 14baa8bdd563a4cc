"""A host adds people who asked on the air: one by name, or many from a list with a preview.

A list is too long for an address, so its preview answers a POST. That POST changes nothing, and
the list travels in the page until the host adds it.
"""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.words import list_words
from sessions_app.forms.adding import (
    LINES_A_PAGE,
    Checklist,
    EditedListForm,
    ListFileForm,
    OneNameForm,
    PastedListForm,
    Reading,
    choose_column,
    pack_columns,
)
from sessions_app.models import Session
from sessions_app.refusals import doubt_reason, obstacle_reason
from sessions_app.rules.name_lists.lines import Doubt, Take
from sessions_app.rules.name_lists.names import first_names_in
from sessions_app.rules.name_lists.review import Obstacle, obstacles
from sessions_app.rules.name_lists.words import is_other_heading
from sessions_app.rules.names import fold_name
from sessions_app.services import roster
from sessions_app.views.access import host_page
from sessions_app.views.confirming import REFUSED, get_or_post

# Lines with these doubts get a box in which to correct the name.
_CORRECTABLE = (Doubt.NO_NAME, Doubt.SLIPPED, Doubt.GARBLED)


@get_or_post
@host_page
def add_players(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    if request.method != "POST":
        return _page(request, session, "start")
    if session.is_locked or session.is_closed:
        return _page(request, session, "start", status=REFUSED)
    try:
        if "list" in request.POST:
            return _continue_list(request, session, host, Checklist.from_post(request.POST))
        if "columns" in request.POST:
            return _first_preview(request, session, choose_column(request.POST))
    except Refused as refusal:
        return _page(request, session, "start", status=REFUSED, refusal=refusal)
    if "lines" in request.POST:
        return _take_list(request, session, "lines", EditedListForm(request.POST))
    if "names" in request.POST:
        return _take_list(request, session, "names", PastedListForm(request.POST))
    if "file" in request.FILES or "file" in request.POST:
        return _take_list(request, session, "file", ListFileForm(request.POST, request.FILES))
    return _add_one(request, session, host)


def _add_one(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    form = OneNameForm(request.POST)
    if form.is_valid():
        try:
            return _add(request, session, host, [form.cleaned_data["name"]])
        except Refused as refusal:
            form.add_error("name", str(refusal))
    return _page(request, session, "start", status=REFUSED, name_form=form)


def _take_list(
    request: HttpRequest, session: Session, field: str, form: forms.Form
) -> HttpResponse:
    if form.is_valid():
        return _first_preview(request, session, form.cleaned_data[field])
    step = "edit" if field == "lines" else "start"
    return _page(request, session, step, status=REFUSED, **{f"{field}_form": form})


def _first_preview(request: HttpRequest, session: Session, reading: Reading) -> HttpResponse:
    lines = reading.lines
    ticked = {place for place, line in enumerate(lines) if not line.doubt}
    ticked -= _obstacles(session, Checklist(lines, ticked), ticked).keys()
    is_best_guess = reading.columns and "column" not in request.POST
    if must_choose := is_best_guess and is_other_heading(reading.columns[0].heading):
        ticked = set()
    if len(lines) > LINES_A_PAGE:  # What needs a look must not hide on the last page.
        order = sorted(range(len(lines)), key=lambda place: place in ticked)
        lines = [lines[place] for place in order]
        ticked = set(range(len(lines) - len(ticked), len(lines)))
    has_columns = any(column.take is Take.COLUMN for column in reading.columns)
    packed, count = pack_columns(reading.columns) if has_columns else ("", 0)
    shown = reading.columns[: max(count, 1)] if has_columns else []
    return _preview(
        request,
        session,
        Checklist(lines, ticked),
        columns=[(column, first_names_in(column)) for column in shown],
        packed_columns=packed,
        chosen=None if must_choose else reading.chosen,
        can_choose=count > 0,
        encoding_is_guess=reading.encoding_is_guess,
    )


def _continue_list(
    request: HttpRequest, session: Session, host: User, checklist: Checklist
) -> HttpResponse:
    match request.POST.get("action"):
        case "add":
            return _add_list(request, session, host, checklist)
        case "edit":
            form = EditedListForm(initial={"lines": "\n".join(checklist.names)})
            return _page(request, session, "edit", lines_form=form)
        case "leave-out":
            checklist.ticked -= _obstacles(session, checklist, checklist.ticked).keys()
    return _preview(request, session, checklist)


def _add_list(
    request: HttpRequest, session: Session, host: User, checklist: Checklist
) -> HttpResponse:
    if not checklist.ticked:
        refusal = _("Nobody was added, since no name is ticked.")
        return _preview(request, session, checklist, status=REFUSED, refusal=refusal)
    try:
        return _add(request, session, host, checklist.names)
    except Refused as error:
        added = session.entries.filter(added_by_organizer=True)
        if set(map(fold_name, checklist.names)) <= {entry.folded_name for entry in added}:
            # A double click, or a retry on a poor signal.
            messages.info(request, _("Everybody on that list has already been added."))
            return redirect("sessions:links", session.code)
        refusal = _("Nobody was added. %(reason)s") % {"reason": error}
        return _preview(request, session, checklist, status=REFUSED, refusal=refusal)


def _add(request: HttpRequest, session: Session, host: User, names: list[str]) -> HttpResponse:
    paper = _wants_paper(request)
    entries = roster.add_players(session, host, names, paper=paper)
    places = {"names": list_words([entry.name for entry in entries])}
    if paper:
        messages.success(
            request, _("Added %(names)s, on paper. Print cards after the lock.") % places
        )
        return redirect(session.dashboard_url)
    messages.success(request, _("Added %(names)s.") % places)
    return redirect("sessions:links", session.code)


def _wants_paper(request: HttpRequest) -> bool:
    return bool(forms.BooleanField(required=False).clean(request.POST.get("paper")))


def _obstacles(session: Session, checklist: Checklist, places: set[int]) -> dict[int, Obstacle]:
    """What keeps each of these lines off the roster. Ticked lines have the first claim."""
    entries = list(session.entries.values_list("folded_name", "name"))
    order = [*sorted(checklist.ticked), *sorted(places - checklist.ticked)]
    return dict(
        obstacles(checklist.lines, order, dict(entries), session.roster_limit - len(entries))
    )


def _preview(
    request: HttpRequest, session: Session, checklist: Checklist, **context: Any
) -> HttpResponse:
    undoubted = {place for place, line in enumerate(checklist.lines) if not line.doubt}
    found = _obstacles(session, checklist, undoubted)
    blocked = sorted(checklist.ticked & found.keys())
    number = request.POST.get("page") or request.POST.get("shown")
    if blocked and "refusal" in context:
        number = str(blocked[0] // LINES_A_PAGE + 1)
    page = checklist.page(number)
    context |= {
        "list": checklist.pack(),
        "page": page,
        "rows": (rows := list(_rows(session, checklist, page, found))),
        "has_corrections": any(row["is_correctable"] for row in rows),
        "has_blocked": bool(blocked),
        "ticked_count": len(checklist.ticked),
    }
    return _page(request, session, "preview", **context)


def _rows(
    session: Session, checklist: Checklist, places: Iterable[int], found: dict[int, Obstacle]
) -> Iterable[dict[str, Any]]:
    for place in places:
        line, obstacle = checklist.lines[place], found.get(place)
        reason = doubt_reason(line.doubt) if line.doubt else ""
        yield {
            "place": place,
            "line": line,
            "is_ticked": place in checklist.ticked,
            "is_blocked": obstacle is not None and place in checklist.ticked,
            "reason": obstacle_reason(line, obstacle, session.roster_limit) if obstacle else reason,
            "is_correctable": obstacle not in (None, Obstacle()) or line.doubt in _CORRECTABLE,
        }


def _page(
    request: HttpRequest, session: Session, step: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    blank_forms = {
        "name_form": OneNameForm(),
        "names_form": PastedListForm(),
        "file_form": ListFileForm(),
    }
    context |= {"session": session, "step": step, "paper": _wants_paper(request)}
    return render(request, "sessions/add_players.html", blank_forms | context, status=status)
