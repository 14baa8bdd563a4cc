"""Filters for the admin's lists."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from sessions_app.models import Session, Stage, games

_RECENT = 8


class SessionFilter(admin.SimpleListFilter):
    """The latest few sessions and the chosen one. Django's own filter would list them all."""

    title = "session"
    parameter_name = "session__id__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        sessions = Session.objects.only("title", "code").order_by("-pk")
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
