"""Keeps the static files that never change, so that Django is asked for each only once.

A new player fetches a dozen files for three pages, and a crowd of them arrives together.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from http import HTTPStatus

from battleship_site.server.asgi_messages import Response, Scope

_PREFIX = "/static/"
_MOST_FILES = 256
_LARGEST_BYTES = 128 * 1024
# The request headers that can change what Django answers for a file.
_CHOOSING_HEADERS = (b"accept-encoding", b"x-forwarded-proto")


class KeptFiles:
    def __init__(self, ask_django: Callable[[Scope], Awaitable[Response]]) -> None:
        self._ask_django = ask_django
        self._files: OrderedDict[object, asyncio.Future[Response]] = OrderedDict()

    async def find(self, scope: Scope) -> Response | None:
        """The file, if this is a plain request for one. Django deals with any other request."""
        if scope["method"] != "GET" or not scope["path"].startswith(_PREFIX):
            return None
        headers = dict(scope["headers"])
        if any(name.startswith((b"if-", b"range", b"content-", b"transfer-")) for name in headers):
            return None
        key = (scope["path"], scope["scheme"], *map(headers.get, _CHOOSING_HEADERS))
        if (file := self._files.get(key)) is None:
            return await asyncio.shield(self._fetch(key, scope))
        self._files.move_to_end(key)
        response = await asyncio.shield(file)
        return response if _suits_everybody(response) else None

    def _fetch(self, key: object, scope: Scope) -> asyncio.Future[Response]:
        def forget_unless_kept(file: asyncio.Future[Response]) -> None:
            if file.cancelled() or file.exception() or not _suits_everybody(file.result()):
                self._files.pop(key, None)

        file = self._files[key] = asyncio.ensure_future(self._ask_django(scope))
        file.add_done_callback(forget_unless_kept)
        if len(self._files) > _MOST_FILES:
            self._files.popitem(last=False)
        return file


def _suits_everybody(response: Response) -> bool:
    return (
        response.status == HTTPStatus.OK
        and b"immutable" in (response.header(b"cache-control") or b"")
        and len(response.body) <= _LARGEST_BYTES
    )
