"""The admin can see every destination, without its secrets, and remove one."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.views.access import signed_in_admin
from outbox.domain.destinations import remove
from outbox.domain.trouble import trouble_with
from outbox.models import Destination
from sessions_app.admin.base import ReadOnlyAdmin


@admin.register(Destination)
class DestinationAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "session", "series", "set_by", "state"]
    fields = ["kind", "address", "session", "series", "set_by", "created_at", "topics", "state"]
    list_filter = ["kind"]
    list_select_related = ["session", "series", "set_by"]
    actions = ["remove_destinations"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Destination]:
        return Destination.objects.of_hosts()

    @admin.display(description="address")
    def address(self, destination: Destination) -> str:
        return destination.shown_url

    @admin.display(description="state")
    def state(self, destination: Destination) -> str:
        trouble = trouble_with(destination)
        return f"{trouble.headline} {trouble.cause}" if trouble else "Working"

    @admin.action(description="Remove, erasing the address and key")
    def remove_destinations(self, request: HttpRequest, chosen: QuerySet[Destination]) -> None:
        for destination in chosen:
            remove(destination, signed_in_admin(request))
            self.message_user(request, f"{destination} was removed.")
