"""The admin site: Django's own, behind the hosts' throttled sign-in."""

from typing import Any, cast

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.views.account import SignIn


class AdminSite(admin.AdminSite):
    site_header = "Radio Battleship admin"
    site_title = "Radio Battleship admin"
    index_title = "Records and settings"
    empty_value_display = "—"
    # The lists need its width more.
    enable_nav_sidebar = False

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The games' records come before the accounts."""
        apps = super().get_app_list(request, app_label)
        return sorted(apps, key=lambda app: app["app_label"] == "accounts")

    def login(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if request.method == "GET" and self.has_permission(request):
            return redirect("admin:index")
        return cast(HttpResponse, SignIn.as_view()(request))
