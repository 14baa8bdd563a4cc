from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from sessions_app.models import Session

BY_SESSION = ["session__code", "session__title"]


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    """History is for reading. Name each field to show, so that no new secret appears by default."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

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
