"""The hosts' pages for adding, taking and withdrawing points."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.refusals import form_status
from series.domain import scoring
from series.domain.table import ledger_of
from series.forms.scoring import (
    PointsForm,
    PointsTableForm,
    ReasonForm,
    WithdrawalForm,
    points_objection,
)
from series.models import Series
from series.views.access import series_host_page
from sessions_app.forms.lists import Checklist, name_objections
from sessions_app.views.confirming import Question, confirm, get_or_post, posted
from sessions_app.views.list_preview import Preview


@get_or_post
@series_host_page
def points(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    def page(status: int = 200, **context: Any) -> HttpResponse:
        ledger = ledger_of(series)
        usual = {
            "series": series,
            "form": PointsForm(auto_id="one_%s"),
            "reason_form": ReasonForm(initial=context, use_required_attribute=False),
            "list_form": PointsTableForm(),
            "names": sorted(ledger.names.values(), key=str.casefold),
            "adjustments": ledger.current.adjustments[::-1],
        }
        return render(request, "series/points.html", usual | context, status=status)

    def add_ticked(checklist: Checklist) -> HttpResponse:
        if not (why := ReasonForm({"reason": checklist.reason})).is_valid():
            raise Refused(str(why.errors["reason"][0]))
        changes = [(line.text, int(line.value)) for line in checklist.ticked_lines]
        return add(changes, why.cleaned_data["reason"])

    def add(changes: list[tuple[str, int]], reason: str) -> HttpResponse:
        scoring.adjust_points(series, host, changes, reason)
        messages.success(request, _("The points are in the table, with the reason."))
        return redirect("series:points", series.code)

    if {"list", "sheets", "table", "file"} & {*request.POST, *request.FILES}:
        preview = Preview(request, page, partial(name_objections, points_objection), add_ticked)
        return preview.answer(PointsTableForm(request.POST, request.FILES))
    form = PointsForm(posted(request), auto_id="one_%s")
    if form.is_valid():
        data = form.cleaned_data
        return add([(data["name"], data["points"])], data["reason"])
    return page(form_status(form), form=form)


@get_or_post
@series_host_page
def withdraw(request: HttpRequest, series: Series, host: User, adjustment: int) -> HttpResponse:
    mistake = series.adjustments.filter(pk=adjustment, withdraws=None).first()
    if mistake is None:
        raise Http404
    form = WithdrawalForm(posted(request))
    if len(list(filter(mistake.came_with, ledger_of(series).current.adjustments))) < 2:
        del form.fields["with_others"]
    question = Question(
        _("Withdraw the adjustment %(adjustment)s?") % {"adjustment": mistake},
        _("The table will be as if it had never been made. The public log keeps both changes."),
        _("Withdraw the adjustment"),
        grave=True,
        done=_("The adjustment is withdrawn."),
    )
    return confirm(
        request,
        series,
        question,
        lambda data: scoring.withdraw_points(series, host, mistake, **data),
        form,
        back=reverse("series:points", args=[series.code]),
    )
