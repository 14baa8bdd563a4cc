"""Invitations in the admin."""

from typing import Any, cast

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import services
from accounts.models import Invitation, InvitationQuerySet


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    list_display = ["__str__", "status", "created_by", "created_at", "expires_at", "accepted_by"]
    list_select_related = ["created_by", "accepted_by"]
    search_fields = ["note", "accepted_by__username", "accepted_by__display_name"]
    readonly_fields = [
        "note",
        "status",
        "created_by",
        "created_at",
        "expires_at",
        "revoked_at",
        "accepted_by",
        "accepted_at",
    ]
    fields = tuple(readonly_fields)
    actions = ["revoke"]

    @admin.display(description="status")
    def status(self, invitation: Invitation) -> str:
        return invitation.status.label

    @admin.action(description="Revoke selected invitations")
    def revoke(self, request: HttpRequest, queryset: QuerySet[Invitation]) -> None:
        count = services.revoke_invitations(cast(InvitationQuerySet, queryset))
        self.message_user(request, f"Invitations revoked: {count}.")

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        return redirect("accounts:invitations")

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False
