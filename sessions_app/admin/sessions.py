"""Sessions: reviewing one, stepping in as its co-host, and deleting it once it is closed."""

from typing import Any, cast

from django.apps import apps
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.text import capfirst

from sessions_app.admin.base import GameFilter, ReadOnlyAdmin, StageFilter
from sessions_app.admin.hosted import HostedAdmin
from sessions_app.domain import hosts
from sessions_app.domain.deletion import erase_marked_sessions, mark_for_deletion
from sessions_app.models import Session, Stage

_PUBLIC_PAGES = {"announcement": "Announcement", "results": "Results", "record": "record.json"}


@admin.register(Session)
class SessionAdmin(HostedAdmin):
    list_display = ["code", "title", "game", "organizer", "stage", "players", "created_at"]
    list_select_related = ["organizer"]
    list_filter = [GameFilter, StageFilter, "practice", "organizer", "created_at"]
    search_fields = ["code", "title", "organizer__display_name", "organizer__username"]
    add_cohost, change_organizer = hosts.add_cohost, hosts.hand_over
    fieldsets = [
        (None, {"fields": ["game", "stage", "outcome", "players", "records", "public_pages"]}),
        ("Hosts", {"fields": ["organizer", "cohosts"]}),
        (
            "Announcement",
            {"fields": ["title", "starts_at", "time_zone", "eligibility", "prize", "details"]},
        ),
        (
            "Registration",
            {"fields": ["registration_deadline", "capacity", "listed", "sealed", "practice"]},
        ),
        ("Lock", {"fields": ["created_at", "predecessor", "origin", "locked_at", "fingerprint"]}),
        ("Close", {"fields": ["closed_at", "ending", "ending_reason"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Session]:
        return Session.objects.filter(visitor="").defer("game_key").with_status()

    @admin.display(ordering="mode")
    def game(self, session: Session) -> str:
        return str(session.game.label)

    @admin.display(ordering="stage_now")
    def stage(self, session: Any) -> str:
        return str(Stage(session.stage_now).label)

    @admin.display(ordering="roster_size")
    def players(self, session: Any) -> str:
        return f"{session.roster_size:,}"

    def outcome(self, session: Session) -> str:
        return str(session.outcome() or "None")

    def records(self, session: Session) -> str:
        links = [(url, name, f"{count:,}") for name, count, url in self._records(session)]
        return format_html_join("", '<a class="record" href="{}">{} ({})</a>', links)

    def public_pages(self, session: Session) -> str:
        links = [
            (reverse(f"sessions:{route}", args=[session.code]), name)
            for route, name in _PUBLIC_PAGES.items()
        ]
        return format_html_join("", '<a class="record" href="{}">{}</a>', links)

    def has_delete_permission(self, request: HttpRequest, obj: Session | None = None) -> bool:
        # `obj` is None for a session that has just been deleted, as after a double click. Allowing
        # that lets Django say that it is gone.
        return obj is None or obj.is_closed

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Each deletion has a confirmation of its own, so there is none in bulk."""
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Totals only. Django would list every row, and refuse because history is read-only."""
        if request.method == "POST":
            # Nothing is shown then, and counting a large game would keep the write lock.
            return [], {}, set(), []
        [session] = objs
        return [], {name: count for name, count, _ in self._records(session)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Session) -> None:
        mark_for_deletion(obj)

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        """Django's view is one transaction, so the slow part of a deletion comes after it."""
        response = super().delete_view(request, object_id, extra_context)
        if request.method == "POST":
            erase_marked_sessions()
        return response

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: int) -> HttpResponse:
        self.message_user(request, f"{obj_display} was deleted.", messages.SUCCESS)
        return redirect("admin:sessions_app_session_changelist")

    def _records(self, session: Session) -> list[tuple[str, int, str]]:
        """The name, size and address of each of the admin's lists that has rows of this session."""
        lists = []
        for model in apps.get_models():
            meta = model._meta
            has_session = any(field.name == "session" for field in meta.fields)
            if has_session and self.admin_site.is_registered(model):
                count = cast(ReadOnlyAdmin, self.admin_site.get_model_admin(model)).count_in(
                    session
                )
                url = reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist")
                name = capfirst(str(meta.verbose_name_plural))
                lists.append((name, count, f"{url}?session__id__exact={session.pk}"))
        return sorted(row for row in lists if row[1])
