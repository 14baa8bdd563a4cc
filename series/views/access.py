"""Loading the series that an address names, and letting the right people in.

Each decorator turns `view(request, series, ...)` into a view that takes the series' code.
"""

from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refused
from series.domain.lookups import cache_keys_of, find_series
from series.domain.table import Table, ledger_of
from series.models import Series
from sessions_app.live.page_cache import shared_answer
from sessions_app.views.access import View, hosts_only


def series_page(view: View) -> View:
    """For anyone: `view(request, series)`."""

    @wraps(view)
    def load(request: HttpRequest, code: str, **kwargs: Any) -> HttpResponse:
        series = find_series(code)
        if series is None:
            raise Refused(_("No series has that code. Check it and try again."), status=404)
        return view(request, series, **kwargs)

    return load


def shared_series_page(view: View) -> View:
    """Like `series_page`, for a page that is the same for everybody and so is drawn only once."""

    @wraps(view)
    def serve(request: HttpRequest, series: Series, **kwargs: Any) -> HttpResponse:
        # The next date moves on with the clock, and dates are whole minutes.
        minute = timezone.now().replace(second=0, microsecond=0)
        version = (cache_keys_of(series).of_pages, minute)
        return shared_answer(request, version, lambda anonymous: view(anonymous, series, **kwargs))

    return series_page(serve)


def series_host_page(view: View) -> View:
    """For the organizer and co-hosts: `view(request, series, host)`."""
    return series_page(hosts_only(view))


def table_of_season(series: Series, number: int) -> Table:
    table = ledger_of(series).table_of(number)
    if table is None:
        raise Refused(_("This series has no such season."), status=404)
    return table
