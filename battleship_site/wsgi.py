"""The site for `runserver` or any WSGI server. Pages then poll at intervals."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.signals import request_finished
from django.core.wsgi import get_wsgi_application

from battleship_site.backups import locks
from battleship_site.config import data_folder
from battleship_site.upkeep.checkpoints import checkpoint_if_due

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "battleship_site.settings")
application = get_wsgi_application()
data_folder.refuse_stale_sqlite()
data_folder.prepare(settings.DATA_DIR)
# Held for as long as the process lives, so that no backup is restored under it.
_held = ExitStack()
_held.enter_context(locks.serving())
request_finished.connect(checkpoint_if_due)


def under_passenger(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Passenger leaves the path percent-encoded. LiteSpeed, which reads the same file, does not."""
    if "passenger.hijack" in environ:
        environ["PATH_INFO"] = unquote(environ["PATH_INFO"], encoding="latin-1")
    return application(environ, start_response)
