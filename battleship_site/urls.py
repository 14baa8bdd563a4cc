from django.contrib import admin
from django.urls import include, path

from battleship_site import errors
from battleship_site.upkeep import from_outside, health, status

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("echo/", from_outside.echo, name="echo"),
    path("admin/status/", admin.site.admin_view(status.status_page), name="status"),
    path(
        "admin/status/backup/",
        admin.site.admin_view(status.download_backup),
        name="download_backup",
    ),
    path("admin/", admin.site.urls),
    path("accounts/", include("accounts.urls")),
    path("", include("sessions_app.urls")),
    path("", include("calls.urls")),
    path("", include("salvo.urls")),
    path("", include("series.urls")),
    path("", include("outbox.urls")),
]

handler400 = errors.bad_request
handler500 = errors.server_error
