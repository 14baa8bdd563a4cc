"""The next game, the schedule, and what a series adds to one game's dashboard and boards."""

from datetime import date

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts.models import User
from common import refusals
from common.errors import Refused
from common.refusals import form_status
from series.domain import games
from series.domain.dates import coming_dates, date_on, what_is_on_in
from series.domain.schedule import move_date, set_schedule, skip_date
from series.forms.schedule import DateForm, NextGameForm, ScheduleForm
from series.models import Series
from series.views.access import series_host_page
from sessions_app.models import Session
from sessions_app.views.access import host_page
from sessions_app.views.confirming import get_or_post, posted

_DATES_SHOWN = 10


@get_or_post
@series_host_page
def next_game(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    form = NextGameForm(posted(request), series)
    if form.is_valid():
        close = request.POST.get("close", "").split()
        with refusals.shown_on(form):
            opened = games.open_next_game(series, host, **form.cleaned_data, close=close)
            if not opened.is_new:
                messages.info(request, _("This game had been opened already, so no other was."))
            return redirect(opened.session.dashboard_url)
    context = {"series": series, "form": form, "what_is_on": what_is_on_in(series)}
    return render(request, "series/next.html", context, status=form_status(form))


@get_or_post
@series_host_page
def schedule(request: HttpRequest, series: Series, host: User) -> HttpResponse:
    form = ScheduleForm(posted(request), series)
    if form.is_valid():
        told = [each.sentence() for each in set_schedule(series, host, form.cleaned_data)]
        messages.success(request, " ".join(told) or _("The schedule is saved."))
        return redirect("series:schedule", series.code)
    context = {"series": series, "form": form, "dates": coming_dates(series, _DATES_SHOWN)}
    return render(request, "series/schedule.html", context, status=form_status(form))


@get_or_post
@series_host_page
def change_date(request: HttpRequest, series: Series, host: User, day: date) -> HttpResponse:
    each = date_on(series, day)
    if each is None:
        raise Refused(_("The schedule has no game on that day."), status=404)
    form = DateForm(posted(request), series, starts_at=each.starts_at)
    if form.is_valid():
        change, start = form.cleaned_data["change"], form.cleaned_data["starts_at"]
        with refusals.shown_on(form):
            if change == "skip":
                skip_date(series, host, day)
            else:
                move_date(series, host, day, start if change == "move" else None)
            messages.success(request, _("The date is saved. Subscribed calendars will follow."))
            return redirect("series:schedule", series.code)
    is_scheduled = series.schedule and series.schedule.includes(day)
    can_restore = is_scheduled and (each.is_skipped or each.is_moved)
    context = {"series": series, "form": form, "date": each, "can_restore": can_restore}
    return render(request, "series/date.html", context, status=form_status(form))


@require_POST
@host_page
def friendly(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    _series_of(session)
    with refusals.as_message(request):
        games.mark_friendly(session, host, is_friendly=request.POST.get("friendly") != "false")
    return redirect(session.dashboard_url)


@require_POST
@host_page
def paper_seats(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    series = _series_of(session)
    with refusals.as_message(request):
        count = games.add_paper_seats(series, session, host, request.POST.getlist("names"))
        added = ngettext(
            "%(count)s paper seat was added. Print its new card after the lock.",
            "%(count)s paper seats were added. Print their new cards after the lock.",
            count,
        )
        messages.success(request, added % {"count": count} if count else _("Nobody was added."))
    return redirect(session.dashboard_url)


def _series_of(session: Session) -> Series:
    if not isinstance(session.parent, Series):
        raise Refused(_("This game is not part of a series."), status=404)
    return session.parent
