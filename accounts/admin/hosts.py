"""Hosts in the admin."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from accounts.models import User
from accounts.signals import access_changed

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
