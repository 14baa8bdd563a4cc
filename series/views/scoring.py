"""The hosts' pages for the scale, names, seasons, prizes and spreadsheets."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from common import refusals
from common.refusals import form_status
from common.spreadsheets import csv_response, xlsx_response
from series.domain import scoring
from series.domain import seasons as series_seasons
from series.domain.players import merged_names_that_met
from series.domain.prizes import note_handed_over, note_still_owed, prizes_owed
from series.domain.scale import set_scale
from series.domain.spreadsheets import adjustment_rows, attendance_rows, standings_rows
from series.domain.table import current_table, ledger_of
from series.forms.scoring import EndSeasonForm, HandoverForm, MergeForm, ScaleForm
from series.models import Series
from series.rules.points import FOR_PLAYING, FOR_TOP_GUNNER
from series.views.access import series_host_page, table_of_season
from sessions_app.views.confirming import get_or_post, posted

_PODIUM = 5


@get_or_post
@series_host_page
def scale(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    form = ScaleForm(posted(request), series.seasons.latest("number"))
    if form.is_valid():
        set_scale(series, host, **form.cleaned_data)
        messages.success(request, _("The points are saved, and the table follows them."))
        return redirect(series.dashboard_url)
    fixed = {"for_playing": FOR_PLAYING, "for_top_gunner": FOR_TOP_GUNNER}
    context = {"series": series, "form": form, **fixed}
    return render(request, "series/scale.html", context, status=form_status(form))


@get_or_post
@series_host_page
def names(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    form = MergeForm(posted(request))
    if form.is_valid():
        with refusals.shown_on(form):
            scoring.merge_names(series, host, **form.cleaned_data)
            messages.success(request, _("The two names now count as one player."))
            return redirect("series:names", series.code)
    ledger = ledger_of(series)
    context = {
        "series": series,
        "form": form,
        "names": sorted(ledger.names.values(), key=str.casefold),
        "merges": ledger.merges,
    }
    return render(request, "series/names.html", context, status=form_status(form))


@require_POST
@series_host_page
def part(request: HttpRequest, series: Series, host: User, pk: int) -> HttpResponse:
    scoring.part_names(series, host, pk)
    messages.success(request, _("The two names count as two players again."))
    return redirect("series:names", series.code)


@get_or_post
@series_host_page
def end_season(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    form = EndSeasonForm(posted(request), initial={"prize": series.season_prize})
    if form.is_valid():
        with refusals.shown_on(form):
            series_seasons.end_season(series, host, **form.cleaned_data)
            messages.success(request, _("The season has ended, and a new one starts from nothing."))
            return redirect(series.dashboard_url)
    table = current_table(series)
    context = {
        "series": series,
        "form": form,
        "table": table,
        "rows": table.rows[:_PODIUM],
        "names_that_met": merged_names_that_met(table),
    }
    return render(request, "series/end_season.html", context, status=form_status(form))


@get_or_post
@series_host_page
def prizes(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    form = HandoverForm(posted(request), series)
    if form.is_valid():
        reference, day = form.cleaned_data["prize"], form.cleaned_data["day"]
        with refusals.shown_on(form):
            note_handed_over(series, host, reference, day)
            messages.success(request, _("The prize is noted as handed over."))
            return redirect("series:prizes", series.code)
    handovers = series.handovers.select_related("session", "season").order_by("-handed_on", "-pk")
    context = {"series": series, "form": form, "owed": prizes_owed(series), "handovers": handovers}
    return render(request, "series/prizes.html", context, status=form_status(form))


@require_POST
@series_host_page
def still_owed(request: HttpRequest, series: Series, host: User, pk: int) -> HttpResponse:
    note_still_owed(series, host, pk)
    messages.success(request, _("The note is taken back."))
    return redirect("series:prizes", series.code)


@require_safe
@series_host_page
def export(
    request: HttpRequest, series: Series, host: User, number: int, file: str
) -> HttpResponse:
    table = table_of_season(series, number)
    filename = f"{series.code}-{number}-{file}"
    if file == "standings.csv":
        return csv_response(filename, standings_rows(table))
    if file == "attendance.csv":
        return csv_response(filename, attendance_rows(table, series.zone))
    sheets = {
        _("Standings"): standings_rows(table),
        _("Attendance"): attendance_rows(table, series.zone),
        _("Adjustments"): adjustment_rows(table, series.zone),
    }
    return xlsx_response(filename, sheets)


@require_safe
@series_host_page
def seasons(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    context = {"series": series, "tables": ledger_of(series).tables[::-1]}
    return render(request, "series/seasons.html", context)
