"""The address that every page polls. It is the same for everybody, so `lang` names its language."""

import re

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils import translation
from django.views.decorators.http import require_safe

from sessions_app import codes
from sessions_app.domain import devices
from sessions_app.live.feed import epoch_of, feed_for

# For a server that cannot hold a poll. The front of `battleship serve` sets its own.
_POLL_WAIT_MS, _LONGEST_WAIT_MS = 2000, 10_000
# A bigger crowd waits longer, to keep to a rate that shared hosting can bear.
_POLLS_A_SECOND = 50
# In SQL, since it is all that most polls cost. Only its own device finds a try-out.
_FEED_VERSION = """
    SELECT revision, epoch, crowd FROM sessions_app_session
    WHERE code = %s AND visitor IN ('', %s)
"""


@require_safe
def live(request: HttpRequest, code: str) -> HttpResponse:
    return answer(
        codes.normalize(code),
        request.GET.get("lang", ""),
        takes_gzip=bool(re.search(r"\bgzip\b", request.headers.get("Accept-Encoding", ""))),
        after=request.GET.get("after"),
        device=devices.device_of(request),
    )


def answer(
    code: str, language: str, *, takes_gzip: bool, after: str | None = None, device: str = ""
) -> HttpResponse:
    """The server that holds polls calls this too, and gives the one answer to a whole crowd."""
    with connection.cursor() as cursor:
        cursor.execute(_FEED_VERSION, [code, device])
        found = cursor.fetchone()
    if not found:
        # The header tells a page that this answer is the site's own, and not some proxy's.
        headers = {"X-Poll-Wait": _POLL_WAIT_MS}
        return HttpResponseNotFound("No game has that code.", "text/plain", headers=headers)
    revision, epoch, crowd = found
    if after == str(revision):
        response = HttpResponse(status=204)
    else:
        with translation.override(language if language in dict(settings.LANGUAGES) else "en"):
            feed = feed_for(code, epoch, revision)
        revision = feed.revision
        if takes_gzip:
            response = HttpResponse(feed.gzipped, headers={"Content-Encoding": "gzip"})
        else:
            response = HttpResponse(feed.html)
    response["X-Revision"] = revision
    response["X-Epoch"] = epoch_of(epoch)
    wait = crowd * 1000 // _POLLS_A_SECOND
    response["X-Poll-Wait"] = min(max(wait, _POLL_WAIT_MS), _LONGEST_WAIT_MS)
    response["Cache-Control"] = "no-store"
    response["Vary"] = "Accept-Encoding"
    # No middleware adds these to the answer to a held poll.
    response["X-Content-Type-Options"] = "nosniff"
    response["Content-Security-Policy"] = "default-src 'none'; frame-ancestors 'none'"
    return response
