"""What the radio game's lists and pages have in common."""

from datetime import datetime
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.formats import date_format

from calls.domain.fleets import review_grid, shows_only_hits
from calls.domain.position import Position
from sessions_app.admin.base import BY_SESSION, ReadOnlyAdmin
from sessions_app.models import Entry

BY_PLAYER = ["entry__name", "entry__folded_name", "entry__seed__exact", *BY_SESSION]
PLAYER_HELP = "A name, a Fleet Seed or a game code."


def in_words(moment: datetime) -> str:
    """As the admin shows a model's own times."""
    return date_format(moment, "DATETIME_FORMAT")


class UndoneFilter(admin.SimpleListFilter):
    """Filters rows by whether they were undone. `reversal` is the ORM path to a row's Reversal."""

    title = "standing"
    parameter_name = "standing"
    reversal = "reversal"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Stands"), ("no", "Reversed")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() not in ("yes", "no"):
            return queryset
        return queryset.filter(**{f"{self.reversal}__isnull": self.value() == "yes"})


class FleetAdmin(ReadOnlyAdmin):
    """A row's page has its fleet under the calls that sank it, for as long as it is sunk (R15)."""

    change_form_template = "admin/calls/fleet.html"

    def entry_of(self, row: Any) -> Entry:
        entry: Entry = row.entry
        return entry

    def render_change_form(
        self,
        request: HttpRequest,
        context: dict[str, Any],
        add: bool = False,
        change: bool = False,
        form_url: str = "",
        obj: Any = None,
    ) -> HttpResponse:
        entry, position = self.entry_of(obj), Position(obj.session)
        if sunk_at := position.results.sunk_at(entry.pk):
            context |= {
                "sunk_by": position.history.calls[sunk_at - 1],
                "only_hits": shows_only_hits(position),
                "grid": review_grid(position, entry),
            }
        return super().render_change_form(request, context, add, change, form_url, obj)
