"""Recognises the requests that may share one answer."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from battleship_site.server.asgi_messages import DIRECT_LINE, DirectLine, Scope
from sessions_app.codes import TRYOUT_PREFIX

_PATH = re.compile(r"/g/([A-Z0-9]{4,12})/live/")
_QUERY = re.compile(rb"(?:lang=([a-z-]+)&)?after=([0-9]{1,18})(?:&lang=([a-z-]+))?")
_GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0(?![.0]*[1-9]))")


class Audience(NamedTuple):
    """Everything about a poll that can change the bytes of its answer."""

    code: str
    language: str  # Empty if the poll names none.
    gzip: bool
    cookies: bytes = b""  # Only for a try-out, which answers one device alone.


class Poll(NamedTuple):
    audience: Audience
    after: int
    line: DirectLine | None


def recognise_poll(
    scope: Scope, serves_host: Callable[[bytes], bool], languages: Collection[str]
) -> Poll | None:
    """The poll, if it is spelled as pages spell it. Django deals with any other request."""
    path = _PATH.fullmatch(scope["path"])
    query = path and _QUERY.fullmatch(scope["query_string"])
    if not path or not query or scope["method"] != "GET":
        return None
    language = (query[3] or query[1] or b"").decode()
    if language and language not in languages:
        return None
    headers = dict(scope["headers"])
    host = headers.get(b"host", b"")
    if b"content-length" in headers or b"transfer-encoding" in headers or not serves_host(host):
        return None
    takes_gzip = _GZIP.search(headers.get(b"accept-encoding", b"")) is not None
    cookies = headers.get(b"cookie", b"") if path[1].startswith(TRYOUT_PREFIX) else b""
    audience = Audience(path[1], language, takes_gzip, cookies)
    return Poll(audience, int(query[2]), scope.get(DIRECT_LINE))
