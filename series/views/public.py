"""What anyone may see of a series: its table, its players, its poster and its calendar."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from common.addresses import absolute_url
from common.errors import Refused
from series.domain.dates import coming_dates, series_calendar, what_is_on_in
from series.domain.players import keys_with, row_of_device, seasons_of
from series.domain.table import Table, current_table, ledger_of
from series.models import Series
from series.views.access import series_page, shared_series_page, table_of_season
from sessions_app.domain import devices, lookups
from sessions_app.domain.sharing import qr_svg

_ROWS_A_PAGE = 50
_NIGHTS_IN_VIEW = 8
_DATES_SHOWN = 4


@require_safe
@series_page
def play(request: HttpRequest, series: Series) -> HttpResponse:
    """The permanent link: to tonight's game, or else to the next date and the table."""
    games, device = what_is_on_in(series).games, devices.device_of(request)
    if not games:
        return redirect(series)
    return redirect(games[0].board_url if lookups.entries_on_device(games[0], device) else games[0])


@require_safe
@shared_series_page
def public(request: HttpRequest, series: Series) -> HttpResponse:
    ledger = ledger_of(series)
    context = {
        **_table_context(request, series, ledger.current, _NIGHTS_IN_VIEW),
        "what_is_on": what_is_on_in(series),
        "dates": coming_dates(series, _DATES_SHOWN),
        "past_seasons": ledger.tables[-2::-1],
    }
    return render(request, "series/public.html", context)


@require_safe
@shared_series_page
def season(request: HttpRequest, series: Series, number: int) -> HttpResponse:
    table = table_of_season(series, number)
    return render(request, "series/season.html", _table_context(request, series, table))


@require_safe
@series_page
def own_row(request: HttpRequest, series: Series, number: int) -> HttpResponse:
    """Where the reader stands. The table's page is shared by everybody, so it asks for this."""
    table = ledger_of(series).table_of(number)
    row = table and row_of_device(series, table, devices.device_of(request))
    return render(request, "series/parts/own_row.html", {"row": row, "table": table})


@require_safe
@shared_series_page
def player(request: HttpRequest, series: Series, key: str) -> HttpResponse:
    ledger = ledger_of(series)
    # A key that starts with a tilde stands for a name that the admin has blanked.
    seasons = [] if key.startswith("~") else seasons_of(ledger, key)
    if not seasons:
        raise Refused(_("Nobody of that name has a result in this series."), status=404)
    latest = seasons[0]
    name = latest.row.name if latest.row else ledger.names.get(key, latest.nights[0].score.name)
    other_names = sorted({ledger.names.get(each, name) for each in keys_with(ledger, key)} - {name})
    context = {"series": series, "name": name, "other_names": other_names, "seasons": seasons}
    return render(request, "series/player.html", context)


@require_safe
@shared_series_page
def standings(request: HttpRequest, series: Series) -> HttpResponse:
    table = current_table(series)
    fields = ("name", "points", "played", "wins")
    content = {
        "code": series.code,
        "title": series.title,
        "season": table.season.number,
        "standings": [{field: getattr(row, field) for field in fields} for row in table.rows],
    }
    return JsonResponse(content, json_dumps_params={"ensure_ascii": False, "indent": 1})


def _table_context(
    request: HttpRequest, series: Series, table: Table, most_nights: int | None = None
) -> dict[str, Any]:
    search = request.GET.get("q", "").strip()
    nights = [n for n in reversed(table.nights) if n.first_game.is_locked or n.last_game.is_closed]
    return {
        "series": series,
        "table": table,
        "search": search,
        "is_long": len(table.players) > _ROWS_A_PAGE,
        "page": Paginator(table.matching(search), _ROWS_A_PAGE).get_page(request.GET.get("page")),
        "nights": nights[:most_nights],
        "has_earlier_nights": most_nights is not None and len(nights) > most_nights,
    }


@require_safe
@series_page
def qr(request: HttpRequest, series: Series) -> HttpResponse:
    image = qr_svg(absolute_url(request, series.link_url))
    return HttpResponse(image, content_type="image/svg+xml")


@require_safe
@series_page
def poster(request: HttpRequest, series: Series) -> HttpResponse:
    url = absolute_url(request, series.link_url)
    return render(request, "series/poster.html", {"series": series, "url": url})


@require_safe
@shared_series_page
def calendar(request: HttpRequest, series: Series) -> HttpResponse:
    return HttpResponse(
        series_calendar(series, absolute_url(request, series.link_url)),
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(False, f"{series.code}.ics")},
    )
