"""A host adds people who asked on the air: one by name, or many from a list with a preview."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from common import refusals
from common.words import list_words, number
from sessions_app.domain import roster
from sessions_app.domain.names import name_taken_refusal
from sessions_app.forms.lists import Checklist, Objections, name_objections
from sessions_app.forms.roster import NameForm, NameListForm
from sessions_app.models import Session
from sessions_app.rules.name_lists.lines import Line
from sessions_app.rules.names import fold_name
from sessions_app.views.access import host_page
from sessions_app.views.confirming import REFUSED, get_or_post
from sessions_app.views.list_preview import Preview


@get_or_post
@host_page
def add_players(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    paper = forms.BooleanField(required=False).clean(request.POST.get("paper"))

    def page(status: int = 200, **context: Any) -> HttpResponse:
        blank = {"name_form": NameForm(None, session), "list_form": NameListForm()}
        context |= {"session": session, "paper": paper}
        return render(request, "sessions/add_players.html", blank | context, status=status)

    def add(names: list[str]) -> HttpResponse:
        entries = roster.add_players(session, host, names, paper=paper)
        done = _("Added %(names)s.")
        if paper:
            done = _("Added %(names)s, on paper. Print cards after the lock.")
        messages.success(request, done % {"names": list_words([each.name for each in entries])})
        return (
            redirect(session.dashboard_url) if paper else redirect("sessions:links", session.code)
        )

    def add_ticked(checklist: Checklist) -> HttpResponse:
        return add([line.text for line in checklist.ticked_lines])

    if request.method != "POST":
        return page()
    if session.is_locked or session.is_closed:
        return page(REFUSED)
    if {"list", "sheets", "names", "file"} & {*request.POST, *request.FILES}:
        preview = Preview(request, page, _roster_objections(session), add_ticked)
        return preview.answer(NameListForm(request.POST, request.FILES))
    form = NameForm(request.POST, session)
    if form.is_valid():
        with refusals.shown_on(form, "name"):
            return add([form.cleaned_data["name"]])
    return page(REFUSED, name_form=form)


def _roster_objections(session: Session) -> Objections:
    entries = list(session.entries.values_list("folded_name", "name"))
    taken, limit = dict(entries), session.roster_limit

    def objection(line: Line, accepted: int) -> str:
        if holder := taken.get(fold_name(line.text)):
            return name_taken_refusal(line.text, holder)
        if len(entries) + accepted < limit:
            return ""
        return _("There is no room: the roster holds %(limit)s at most.") % {"limit": number(limit)}

    return partial(name_objections, objection)
