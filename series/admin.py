"""Series in the admin. Their hosts run them; the admin can read, unlist and delete one."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from accounts.views.access import signed_in_host
from series.domain import blanking, founding, hosts
from series.domain.schedule import describe_schedule
from series.models import Adjustment, FinalRow, Handover, Merge, Season, Series, SeriesLogEntry
from sessions_app.admin.base import ReadOnlyAdmin
from sessions_app.admin.hosted import HostedAdmin

_BY_SERIES = ["series__code", "series__title"]


@admin.register(Series)
class SeriesAdmin(HostedAdmin):
    list_display = ["code", "title", "mode", "organizer", "when", "listed", "created_at"]
    list_filter = ["mode", "listed"]
    search_fields = ["code", "title"]
    actions = [*HostedAdmin.actions, "unlist"]
    add_cohost, change_organizer = hosts.add_cohost, hosts.hand_over
    fields = [
        *("code", "title", "mode", "organizer", "cohosts", "created_at", "when", "opening_minutes"),
        *("language", "listed", "eligibility", "prize", "season_prize", "details", "options"),
        "games",
    ]

    @admin.display(description="schedule")
    def when(self, series: Series) -> str:
        return describe_schedule(series)

    def games(self, series: Series) -> str:
        links = ((game.get_absolute_url(), game.code) for game in series.sessions())
        return format_html_join(", ", '<a href="{}">{}</a>', links)

    def view_on_site(self, series: Series) -> str:
        return series.get_absolute_url()

    @admin.action(description="Take off the home page")
    def unlist(self, request: HttpRequest, chosen: QuerySet[Series]) -> None:
        for series in chosen:
            founding.change_settings(series, signed_in_host(request), {"listed": False})

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The other lists here allow no deleting, which must not protect a series' own rows."""
        lines = [
            f"{series}, with its seasons, adjustments, log and destinations. "
            "Its games and their records stay, and its code is never issued again."
            for series in objs
        ]
        return lines, {"series": len(lines)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Series) -> None:
        founding.delete_series(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Series]) -> None:
        for series in queryset:
            founding.delete_series(series)


@admin.register(Season)
class SeasonAdmin(ReadOnlyAdmin):
    fields = list_display = ("series", "number", "name", "started_at", "ended_at", "prize")
    search_fields = _BY_SERIES
    view_on_site = False


@admin.register(FinalRow)
class FinalRowAdmin(ReadOnlyAdmin):
    fields = list_display = ("name", "series", "season", "place", "points", "played", "wins")
    list_select_related = ["series", "season"]
    search_fields = [*_BY_SERIES, "name"]
    actions = ["blank"]

    @admin.action(description="Blank the name, for good")
    def blank(self, request: HttpRequest, chosen: QuerySet[FinalRow]) -> None:
        for row in chosen:
            blanking.blank_name(row, signed_in_host(request))
        self.message_user(request, "The chosen rows keep their figures, without their names.")


@admin.register(Adjustment)
class AdjustmentAdmin(ReadOnlyAdmin):
    fields = list_display = ("created_at", "series", "season", "name", "points", "reason", "by")
    search_fields = [*_BY_SERIES, "name"]


@admin.register(Merge)
class MergeAdmin(ReadOnlyAdmin):
    fields = list_display = ("created_at", "series", "name", "into_name", "parted_in", "by")
    search_fields = [*_BY_SERIES, "name", "into_name"]


@admin.register(Handover)
class HandoverAdmin(ReadOnlyAdmin):
    fields = list_display = ("handed_on", "series", "session", "season", "name", "by")
    search_fields = [*_BY_SERIES, "name"]


@admin.register(SeriesLogEntry)
class LogAdmin(ReadOnlyAdmin):
    fields = list_display = ("created_at", "series", "text", "by", "public")
    search_fields = _BY_SERIES
