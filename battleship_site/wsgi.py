"""The site for `runserver` or any WSGI server. Pages then poll at intervals."""

import os
from contextlib import ExitStack

from django.conf import settings
from django.core.signals import request_finished
from django.core.wsgi import get_wsgi_application

from battleship_site.backups import locks
from battleship_site.config import data_folder, database_in_use
from battleship_site.upkeep.checkpoints import checkpoint_if_due

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "battleship_site.settings")
application = get_wsgi_application()
database_in_use.refuse_stale_sqlite()
data_folder.prepare(settings.DATA_DIR)
# Held for as long as the process lives, so that no backup is restored under it.
_held = ExitStack()
_held.enter_context(locks.serving())
request_finished.connect(checkpoint_if_due)
