"""Calls Django for one whole request, and collects its whole response.

The usual adapters from ASGI to WSGI stream instead. Their threads wait for the event loop at every
chunk, which is slow while it answers a crowd, and a slow reader keeps a thread to itself.
"""

import io
import sys
from collections.abc import Callable
from http import HTTPStatus
from wsgiref.types import WSGIApplication, WSGIEnvironment

from battleship_site.server.asgi_messages import Response, Scope

# Under this key, the environ has the status with which the front refused a request's body.
REFUSAL = "battleship.refusal"

_BODILESS = (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED)


def respond(
    application: WSGIApplication, scope: Scope, body: bytes, refusal: int | None = None
) -> Response:
    response = _call(application, {**_environ(scope, body), REFUSAL: refusal})
    if scope["method"] == "HEAD" or response.status in _BODILESS:
        return Response(response.status, response.headers)
    return response.with_header(b"content-length", b"%d" % len(response.body))


def _environ(scope: Scope, body: bytes) -> WSGIEnvironment:
    server, client = scope.get("server") or ("localhost", 80), scope.get("client") or ("", 0)
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        # WSGI spells bytes as Latin-1 text.
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": server[0],
        "SERVER_PORT": str(server[1]),
        "REMOTE_ADDR": client[0],
        # Django reads no further than this, and a chunked body declares no length of its own.
        "CONTENT_LENGTH": str(len(body)),
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for name, value in scope["headers"]:
        # A visitor's X_Forwarded_For would otherwise pass for the proxy's X-Forwarded-For.
        if b"_" in name or name == b"content-length":
            continue
        key = name.decode("latin-1").upper().replace("-", "_")
        key, text = key if key == "CONTENT_TYPE" else f"HTTP_{key}", value.decode("latin-1")
        if key in environ:
            text = environ[key] + ("; " if key == "HTTP_COOKIE" else ",") + text
        environ[key] = text
    return environ


def _call(application: WSGIApplication, environ: WSGIEnvironment) -> Response:
    heads: list[tuple[str, list[tuple[str, str]]]] = []
    body = io.BytesIO()

    def start_response(
        status: str, headers: list[tuple[str, str]], exc_info: object = None, /
    ) -> Callable[[bytes], object]:
        heads.append((status, headers))
        return body.write

    chunks = application(environ, start_response)
    try:
        body.writelines(chunks)
    finally:
        if hasattr(chunks, "close"):
            chunks.close()  # This tells Django to tidy this thread's database connection.
    status, headers = heads[-1]
    encoded = tuple(
        (name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers
    )
    return Response(int(status[:3]), encoded, body.getvalue())
