"""Hosts and invitations in the admin."""

from typing import Any, cast

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.domain.hosts import access_changed
from accounts.domain.invitations import revoke_invitations
from accounts.models import Invitation, InvitationQuerySet, User

# A host's rights come from the sessions they host, never from a group.
admin.site.unregister(Group)


@admin.register(User)
class HostAdmin(auth_admin.UserAdmin[User]):
    list_display = ["username", "display_name", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    search_fields = ["username", "display_name"]
    ordering = ["folded_username"]
    filter_horizontal = []
    actions = None
    fieldsets = [
        (None, {"fields": ["username", "display_name", "password", "slug"]}),
        (
            "Access",
            {
                "description": "A host who is named in a game's history cannot be deleted. "
                "Untick Active instead: that signs them out and keeps them out.",
                "fields": ["is_active", "is_superuser", "last_login", "date_joined"],
            },
        ),
    ]
    add_fieldsets = ((None, {"fields": ("username", "display_name", "password1", "password2")}),)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # Admins cannot shut themselves out, so the site always keeps one.
        own_access = ["is_active", "is_superuser"] if obj == request.user else []
        return ["slug", "last_login", "date_joined", *own_access]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if change and "is_active" in form.changed_data:
            access_changed.send(User, host=obj, by=request.user)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)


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
        count = revoke_invitations(cast(InvitationQuerySet, queryset))
        self.message_user(request, f"Invitations revoked: {count}.")

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        return redirect("accounts:invitations")

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False
