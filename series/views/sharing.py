"""A series' QR code, poster and calendar. None of their addresses ever changes."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from common.web.addresses import absolute_url, reach
from series.domain.calendar import series_calendar
from series.domain.schedule import describe_schedule
from series.models import Series
from series.views.access import series_page, shared_series_page
from sessions_app.domain.sharing import qr_svg


@require_safe
@series_page
def qr(request: HttpRequest, series: Series) -> HttpResponse:
    image = qr_svg(absolute_url(request, series.link_url))
    return HttpResponse(image, content_type="image/svg+xml")


@require_safe
@series_page
def poster(request: HttpRequest, series: Series) -> HttpResponse:
    url = absolute_url(request, series.link_url)
    context = {
        "series": series,
        "url": url,
        "spelled": series.game.spell(series.code),
        "schedule": describe_schedule(series),
        **reach(url),
    }
    return render(request, "series/poster.html", context)


@require_safe
@shared_series_page
def calendar(request: HttpRequest, series: Series) -> HttpResponse:
    return HttpResponse(
        series_calendar(series, absolute_url(request, series.link_url)),
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(False, f"{series.code}.ics")},
    )
