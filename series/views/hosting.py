"""Making a series, its hosts' page and its settings."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.views.access import signed_in_host
from common import refusals
from common.addresses import absolute_url
from common.errors import Refused
from series.domain import founding
from series.domain.dates import what_is_on_in
from series.domain.players import merged_names_that_met
from series.domain.prizes import prizes_owed
from series.domain.reading_out import table_on_air, table_to_paste
from series.domain.table import ledger_of
from series.forms.schedule import NextGameForm
from series.forms.settings import NewSeriesForm, SeriesSettingsForm
from series.models import Series
from series.views.access import series_host_page
from sessions_app import codes
from sessions_app.models import Session
from sessions_app.views.confirming import REFUSED, get_or_post, posted
from sessions_app.views.creation import GameFields

_ROWS_SHOWN = 10
_SESSIONS_OFFERED = 5


@get_or_post
@login_required
def new_series(request: HttpRequest) -> HttpResponse:
    host = signed_in_host(request)
    hosted = Session.objects.hosted_by(host)
    source = None
    if source_code := request.GET.get("from") or request.POST.get("from"):
        source = hosted.filter(code=codes.normalize(source_code)).first()
        if source is None:
            raise Refused(_("You host no game with that code."), status=404)
    form, game_fields = NewSeriesForm(posted(request), source), GameFields(request)
    values = form.cleaned_data if form.is_valid() else {}
    with refusals.shown_on(form):
        if values and source:
            title, code = values["title"], values["code"]
            series = founding.create_series_from(source, host, title=title, code=code)
            return redirect(series.dashboard_url)
        if values and game_fields.are_valid(values["mode"]):
            options = game_fields.options(values["mode"])
            return redirect(founding.create_series(host, **values, options=options).dashboard_url)
    past = hosted.filter(practice=False, membership=None, predecessor=None, locked_at__isnull=False)
    context = {
        "form": form,
        "source": source,
        "game_fields": game_fields,
        "past_sessions": [] if source else past.order_by("-pk")[:_SESSIONS_OFFERED],
    }
    return render(request, "series/new.html", context, status=REFUSED if form.is_bound else 200)


@require_safe
@series_host_page
def overview(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    url, table = absolute_url(request, series.link_url), ledger_of(series).current
    context = {
        "series": series,
        "what_is_on": what_is_on_in(series),
        "form": NextGameForm(None, series),
        "table": table,
        "rows": table.rows[:_ROWS_SHOWN],
        "names_that_met": merged_names_that_met(table),
        "on_air": table_on_air(series),
        "to_paste": table_to_paste(series, absolute_url(request, series.get_absolute_url())),
        "prizes_owed": len(prizes_owed(series)),
        "url": url,
    }
    return render(request, "series/overview.html", context)


@get_or_post
@series_host_page
def settings(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    data = posted(request)
    form = SeriesSettingsForm(data, series)
    stored = {**series.game.default_options(), **series.options}
    options = series.game.options_form(data, initial=stored, prefix="options")
    if all([form.is_valid(), options.is_valid()]) and form.fits(series.game, options.cleaned_data):
        values = {**form.cleaned_data, "options": stored | options.cleaned_data}
        founding.change_settings(series, host, values)
        messages.success(request, _("The settings are saved. The next game starts from them."))
        return redirect(series.dashboard_url)
    context = {"series": series, "form": form, "options": options}
    return render(request, "series/settings.html", context, status=200 if data is None else REFUSED)
