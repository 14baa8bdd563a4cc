"""The address that every page polls. It reads no cookie, so `lang` names its language."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils import translation
from django.views.decorators.http import require_safe

from sessions_app import codes
from sessions_app.domain.feed import epoch_of, feed_for
from sessions_app.models import Session

# For a server that cannot hold a poll. The front of `battleship serve` sets its own.
POLL_WAIT_MS = 2000


@require_safe
def live(request: HttpRequest, code: str) -> HttpResponse:
    code = codes.normalize(code)
    found = Session.objects.filter(code=code).values_list("revision", "epoch").order_by()[:1]
    if not found:
        # The header tells a page that this answer is the site's own, and not some proxy's.
        headers = {"X-Poll-Wait": POLL_WAIT_MS}
        return HttpResponseNotFound("No game has that code.", "text/plain", headers=headers)
    revision, epoch = found[0]
    if request.GET.get("after") == str(revision):
        response = HttpResponse(status=204)
    else:
        language = request.GET.get("lang", "")
        with translation.override(language if language in dict(settings.LANGUAGES) else "en"):
            feed = feed_for(code, epoch, revision)
        revision = feed.revision
        if re.search(r"\bgzip\b", request.headers.get("Accept-Encoding", "")):
            response = HttpResponse(feed.gzipped, headers={"Content-Encoding": "gzip"})
        else:
            response = HttpResponse(feed.html)
    response["X-Revision"] = revision
    response["X-Epoch"] = epoch_of(epoch)
    response["X-Poll-Wait"] = POLL_WAIT_MS
    response["Cache-Control"] = "no-store"
    response["Vary"] = "Accept-Encoding"
    return response
