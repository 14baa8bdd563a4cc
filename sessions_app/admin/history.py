"""Rosters and what happened to them. Seats, with their codes, links and devices, are left out."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.text import Truncator, capfirst

from sessions_app.admin.base import BY_SESSION, ReadOnlyAdmin, SessionFilter
from sessions_app.domain.autopilot import is_by_site
from sessions_app.domain.outcomes import Statuses
from sessions_app.models import (
    Announcement,
    Entry,
    LogEntry,
    Notice,
    Outcome,
    StatusChange,
    Substitution,
)


def _shortened(text: str) -> str:
    return Truncator(text).chars(120)


@admin.register(Entry)
class EntryAdmin(ReadOnlyAdmin):
    list_display = ["name", "seed", "session", "joined_at", "added_by_organizer"]
    list_select_related = ["session"]
    list_filter = [SessionFilter, "added_by_organizer", "computer", "paper", "joined_at"]
    search_fields = ["name", "folded_name", "seed__exact", *BY_SESSION]
    search_help_text = "A name, a Fleet Seed or a game code."
    ordering = ["-pk"]
    fieldsets = [
        (
            None,
            {
                "fields": [
                    "name",
                    "seed",
                    "session",
                    "status",
                    "added_by_organizer",
                    "computer",
                    "paper",
                ]
            },
        ),
        (
            "What registering accepted",
            {
                "fields": [
                    "joined_at",
                    "game_rules_version",
                    "community_rules_version",
                    "announcement_version",
                ]
            },
        ),
    ]

    def status(self, entry: Entry) -> str:
        return capfirst(Statuses.of(entry.session)[entry.pk])


@admin.register(StatusChange)
class StatusChangeAdmin(ReadOnlyAdmin):
    list_display = ["entry", "kind", "session", "why", "by", "created_at"]
    list_select_related = ["entry", "session", "by"]
    list_filter = [SessionFilter, "kind", "created_at"]
    search_fields = ["entry__name", "entry__seed__exact", "reason", *BY_SESSION]
    search_help_text = "A name, a Fleet Seed, a game code or words from the reason."
    ordering = ["-pk"]
    fields = ["entry", "kind", "reason", "session", "position", "by", "created_at"]

    @admin.display(description="reason")
    def why(self, change: StatusChange) -> str:
        return _shortened(change.reason)


@admin.register(Substitution)
class SubstitutionAdmin(ReadOnlyAdmin):
    list_display = ["name", "entry", "session", "by", "created_at"]
    list_select_related = ["entry", "session", "by"]
    list_filter = [SessionFilter, "created_at"]
    search_fields = ["name", "entry__name", *BY_SESSION]
    ordering = ["-pk"]
    fields = ["name", "entry", "session", "position", "by", "created_at"]


@admin.register(Outcome)
class OutcomeAdmin(ReadOnlyAdmin):
    list_display = ["session", "kind", "winner", "cause", "stands", "by", "created_at"]
    list_select_related = ["session", "winner", "by"]
    list_filter = [SessionFilter, "kind", "cause", "created_at"]
    search_fields = ["winner__name", *BY_SESSION]
    search_help_text = "A winner's name, a title or a game code."
    ordering = ["-pk"]
    fields = ["session", "kind", "winner", "cause", "stands", "position", "by", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Outcome]:
        later = Outcome.objects.filter(session=OuterRef("session"), pk__gt=OuterRef("pk"))
        outcomes: QuerySet[Outcome] = super().get_queryset(request)
        return outcomes.annotate(is_latest=~Exists(later))

    @admin.display(description="still stands", boolean=True)
    def stands(self, outcome: Any) -> bool:
        return bool(outcome.is_latest)


@admin.register(Notice)
class NoticeAdmin(ReadOnlyAdmin):
    list_display = ["words", "session", "by", "created_at"]
    list_select_related = ["session", "by"]
    list_filter = [SessionFilter, "created_at"]
    search_fields = ["text", *BY_SESSION]
    ordering = ["-pk"]
    fields = ["text", "session", "by", "created_at"]

    @admin.display(description="notice")
    def words(self, notice: Notice) -> str:
        return _shortened(str(notice))


@admin.register(Announcement)
class AnnouncementAdmin(ReadOnlyAdmin):
    list_display = ["session", "version", "cause", "by", "created_at"]
    list_select_related = ["session", "by"]
    list_filter = [SessionFilter, "cause", "created_at"]
    search_fields = ["note", *BY_SESSION]
    ordering = ["-pk"]
    fields = ["session", "version", "terms", "cause", "note", "by", "created_at"]

    def terms(self, announcement: Announcement) -> str:
        stated = {**announcement.content}
        stated |= stated.pop("options", {})
        lines = [
            (capfirst(name.replace("_", " ")), value)
            for name, value in stated.items()
            if value not in (None, "")
        ]
        return format_html_join("", '<p class="term"><b>{}:</b> {}</p>', lines)


@admin.register(LogEntry)
class LogEntryAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "session", "what", "done_by", "public"]
    list_select_related = ["session", "by"]
    list_filter = [SessionFilter, "public", "action", "created_at"]
    search_fields = ["text", "private_note", "by__username", "by__display_name", *BY_SESSION]
    search_help_text = "A player, a host, a game code or any words from the log."
    ordering = ["-pk"]
    fields = ["text", "private_note", "session", "action", "public", "done_by", "created_at"]

    @admin.display(description="by", ordering="by")
    def done_by(self, entry: LogEntry) -> object:
        return "the site" if is_by_site(entry.session, entry) else entry.by

    @admin.display(description="what happened")
    def what(self, entry: LogEntry) -> str:
        return _shortened(entry.text)
