"""The real `battleship` command with one more address, /probe, that looks inside the worker."""

import gc
import json
import sys

from battleship_site.cli import main
from battleship_site.server.application import Front
from battleship_site.server.asgi_messages import Response

_serve = Front.__call__


async def _serve_with_probe(front, scope, receive, send):
    if scope.get("path") != "/probe":
        return await _serve(front, scope, receive, send)
    if scope["query_string"] == b"collect":
        gc.collect()
    facts = {
        "held": front.feed.held,
        "channels": len(front.feed._channels),
        "blocks": sys.getallocatedblocks(),
    }
    return await Response(200, (), json.dumps(facts).encode()).send_to(send)


if __name__ == "__main__":
    Front.__call__ = _serve_with_probe
    sys.exit(main())
