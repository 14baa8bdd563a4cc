"""A host adds people who asked on the air: one by name, or many from a list with a preview.

A list is too long for an address, so its preview answers a POST. That POST changes nothing, and
the list travels in the page until the host adds it.
"""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from common.english import list_words
from common.errors import Refused
from sessions_app.forms.adding import (
    EditedListForm,
    ListFileForm,
    OneNameForm,
    PastedListForm,
    pack,
    unpack,
)
from sessions_app.models import Session
from sessions_app.roster_files import Cell, Line, NameList, Reading, review
from sessions_app.rules.names import fold_name
from sessions_app.services import roster
from sessions_app.views.access import host_page
from sessions_app.views.confirming import REFUSED, get_or_post

# Faults that get a field of their own at one time, well within Django's limit on fields.
_MOST_CORRECTIONS = 200


@get_or_post
@host_page
def add_players(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    if request.method != "POST":
        return _page(request, session, "start")
    if session.is_locked or session.is_closed:
        return _page(request, session, "start", status=REFUSED)
    if "list" in request.POST:
        return _continue_list(request, session, host)
    if "lines" in request.POST:
        return _take_edited_list(request, session)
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
    if not form.is_valid():
        return _page(request, session, "start", status=REFUSED, **{f"{field}_form": form})
    name_list: NameList = form.cleaned_data[field]
    chosen = name_list.chosen
    choices = [_choice(reading) for reading in name_list.readings if reading is not chosen]
    if chosen is None:
        notes = dict.fromkeys(note for reading in name_list.readings for note in reading.notes)
        return _page(request, session, "choose", choices=choices, notes=notes)
    return _preview(request, session, chosen.names, choices=choices, notes=chosen.notes)


def _take_edited_list(request: HttpRequest, session: Session) -> HttpResponse:
    form = EditedListForm(request.POST)
    if not form.is_valid():
        return _page(request, session, "edit", status=REFUSED, form=form)
    return _preview(request, session, form.cleaned_data["lines"])


def _continue_list(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    action = request.POST.get("action")
    try:
        names = unpack(request.POST["list"], request.POST, settle_doubts=action != "leave-out")
    except Refused as refusal:
        return _page(request, session, "start", status=REFUSED, refusal=refusal)
    match action:
        case "add" if names:
            return _add_list(request, session, host, names)
        case "edit":
            form = EditedListForm(initial={"lines": "\n".join(name.text for name in names)})
            return _page(request, session, "edit", form=form)
        case "leave-out":
            lines = _review(session, names)
            names = [Cell(line.row, line.name) for line in lines if not line.fault]
    return _preview(request, session, names)


def _add_list(
    request: HttpRequest, session: Session, host: User, names: Sequence[Cell]
) -> HttpResponse:
    try:
        return _add(request, session, host, [name.text for name in names])
    except Refused as refusal:
        added = session.entries.filter(added_by_organizer=True)
        if {fold_name(name.text) for name in names} <= {e.folded_name for e in added}:
            # A double click, or a retry on a poor signal.
            messages.info(request, "Everybody on that list has already been added.")
            return redirect("sessions:links", session.code)
        sentence = f"Nobody was added. {refusal}"
        return _preview(request, session, names, status=REFUSED, refusal=sentence)


def _add(request: HttpRequest, session: Session, host: User, names: list[str]) -> HttpResponse:
    entries = roster.add_players(session, host, names)
    messages.success(request, f"Added {list_words([entry.name for entry in entries])}.")
    return redirect("sessions:links", session.code)


def _review(session: Session, names: Sequence[Cell]) -> list[Line]:
    registered = dict(session.entries.values_list("folded_name", "name"))
    return review(names, registered, session.roster_limit - len(registered))


def _preview(
    request: HttpRequest, session: Session, names: Sequence[Cell], **context: Any
) -> HttpResponse:
    if not names:
        return _page(request, session, "start", refusal="No name is left on that list.")
    lines = _review(session, names)
    faulty = [(place, line) for place, line in enumerate(lines) if line.fault]
    context |= {
        "list": pack(names),
        "fault_count": len(faulty),
        "to_correct": faulty[:_MOST_CORRECTIONS],
        "to_correct_later": [line for _, line in faulty[_MOST_CORRECTIONS:]],
        "ready": [line for line in lines if not line.fault],
    }
    return _page(request, session, "preview", **context)


def _choice(reading: Reading) -> dict[str, str]:
    sample = list_words([name.text for name in reading.names if name.text], most=3)
    return {"label": reading.label, "sample": sample, "list": pack(reading.names)}


def _page(
    request: HttpRequest, session: Session, step: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    blank_forms = {
        "name_form": OneNameForm(),
        "names_form": PastedListForm(),
        "file_form": ListFileForm(),
    }
    context = {"session": session, "step": step, **blank_forms, **context}
    return render(request, "sessions/add_players.html", context, status=status)
