"""The ASGI entry point: Django behind the front that holds polls."""

from collections.abc import Collection
from functools import lru_cache

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host

from battleship_site.server.application import Front
from battleship_site.server.asgi_messages import Response
from battleship_site.server.longpoll.polls import Audience
from battleship_site.server.process import poll_capacity, raise_open_files_limit
from battleship_site.wsgi import application as django_application

# isort: split
# These need Django's apps, which importing the WSGI application has just loaded.
from sessions_app.domain import devices
from sessions_app.live.revision import revision_raised, revisions_of
from sessions_app.live.views import answer


def _render_feed(audience: Audience) -> Response:
    # As Django does before a request, so that a broken or old connection is replaced.
    close_old_connections()
    token = parse_cookie(audience.cookies.decode("latin-1")).get(devices.COOKIE, "")
    device = devices.device_with(token)
    feed = answer(audience.code, audience.language, takes_gzip=audience.gzip, device=device)
    feed["Content-Length"] = len(feed.content)
    headers = tuple((name.lower().encode(), value.encode()) for name, value in feed.items())
    return Response(feed.status_code, headers, feed.content)


def _read_revisions(codes: Collection[str]) -> dict[str, int]:
    try:
        return revisions_of(codes)
    except Error:
        # No request ever ends on the watcher's thread, so Django never renews its connection.
        connection.close()
        return revisions_of(codes)


@lru_cache(maxsize=64)
def _serves_host(host: bytes) -> bool:
    domain, _ = split_domain_port(host.decode("latin-1"))
    return bool(domain) and validate_host(domain, settings.ALLOWED_HOSTS)


application = Front(
    django_application,
    _render_feed,
    _read_revisions,
    _serves_host,
    languages=[code for code, _ in settings.LANGUAGES],
    capacity=poll_capacity(raise_open_files_limit()),
    body_limit=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
)
revision_raised.connect(application.feed.notice_commit)
