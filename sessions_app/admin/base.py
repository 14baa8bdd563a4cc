"""What the admin's lists share: they are for reading, and are filtered by session."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from sessions_app.models import Session, Stage, games

BY_SESSION = ["session__code", "session__title"]
_RECENT = 8


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    """History is for reading. Name each field to show, so that no new secret appears by default."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        """A try-out is for its visitor alone."""
        rows = super().get_queryset(request)
        has_session = any(field.name == "session" for field in self.opts.fields)
        return rows.exclude(session__visitor__gt="") if has_session else rows

    def count_in(self, session: Session) -> int:
        """How many rows this list has for that session."""
        count: int = self.model._default_manager.filter(session=session).count()
        return count

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django filters on any column named in the address, which would spell out a secret."""
        column = lookup.split("__")[0]
        plain = {field.name for field in self.opts.fields if not field.is_relation}
        filters = [item[0] if isinstance(item, tuple) else item for item in self.list_filter]
        if column in plain and column not in ("id", self.date_hierarchy, *filters):
            return False
        return super().lookup_allowed(lookup, value, request)


class SessionFilter(admin.SimpleListFilter):
    """The latest few sessions and the chosen one. Django's own filter would list them all."""

    title = "session"
    parameter_name = "session__id__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        sessions = Session.objects.filter(visitor="").only("title", "code").order_by("-pk")
        offered = sessions[:_RECENT]
        chosen = sessions.filter(pk=self._chosen()) if self.value() else []
        choices = {str(session.pk): str(session) for session in [*chosen, *offered]}
        return list(choices.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(session_id=self._chosen()) if self.value() else queryset

    def _chosen(self) -> int:
        value = str(self.value())
        if not value.isdecimal() or len(value) > 18:
            raise IncorrectLookupParameters(value)
        return int(value)


class GameFilter(admin.SimpleListFilter):
    title = "game"
    parameter_name = "game"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(game.mode, str(game.label)) for game in games.registered()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        known = self.value() in dict(self.lookup_choices)
        return queryset.filter(mode=self.value()) if known else queryset


class StageFilter(admin.SimpleListFilter):
    """Needs the `stage_now` annotation of the sessions' list."""

    title = "stage"
    parameter_name = "stage"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(stage.value, str(stage.label)) for stage in Stage]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        known = self.value() in Stage.values
        return queryset.filter(stage_now=self.value()) if known else queryset
