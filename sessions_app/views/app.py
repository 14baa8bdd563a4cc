"""The site as an app on a home screen: its manifest, its service worker and its first page."""

import json

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from sessions_app.domain import devices
from sessions_app.domain.devices import games_on
from sessions_app.forms.codes import RejoinForm
from sessions_app.views.access import remembers_device

_NAVY = "#0c2a40"


@require_safe
@remembers_device
def my_games(request: HttpRequest) -> HttpResponse:
    context = {"games": games_on(devices.device_of(request)), "form": RejoinForm(None, None)}
    return render(request, "sessions/my_games.html", context)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"img/app-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    members = {
        "id": "/",
        "name": "Radio Battleship",
        "short_name": "Battleship",
        "start_url": reverse("sessions:my_games"),
        "scope": "/",
        "display": "standalone",
        "theme_color": _NAVY,
        "background_color": _NAVY,
        "icons": icons,
    }
    return JsonResponse(members, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """It is served from the root, which gives it the whole site.

    Its text changes with the release and with the reader's language, and the browser then
    replaces it. The page for no signal is drawn without the request, so it holds nothing private.
    """
    site = {
        "release": settings.RELEASE,
        "icon": static("img/app-192.png"),
        "offlinePage": render_to_string("sessions/offline.html"),
        "offlineFiles": [
            static(name) for name in ("css/site.css", "img/icon.svg", "js/offline.js", "js/poll.js")
        ],
    }
    script = (
        f'const SITE = {json.dumps(site)};\nimportScripts("{static("js/service-worker.js")}");\n'
    )
    return HttpResponse(script, content_type="text/javascript")
