"""The admin's status page. battleship_site/urls.py lets only the admin in."""

from django.contrib import admin, messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from battleship_site.backups import nightly
from battleship_site.upkeep import status


@require_http_methods(["GET", "HEAD", "POST"])
def status_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        # A failure needs no message of its own, since every page of the admin then shows it.
        if request.POST.get("action") == "back_up" and nightly.make_now():
            messages.success(request, "The backup was made and checked.")
        return redirect("status")
    context = {
        **admin.site.each_context(request),
        "title": "Site status",
        "findings": status.findings(),
        "has_backup": nightly.latest() is not None,
    }
    return render(request, "admin/site/status.html", context)


@require_safe
def download_backup(request: HttpRequest) -> HttpResponseBase:
    if file := nightly.latest():
        return FileResponse(file.open("rb"), as_attachment=True)
    return redirect("status")
