"""The site for `runserver` or any WSGI server. Pages then poll at intervals."""

import os

from django.core.signals import request_finished
from django.core.wsgi import get_wsgi_application

from battleship_site.config import database_in_use
from battleship_site.upkeep.checkpoints import checkpoint_if_due

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "battleship_site.settings")
application = get_wsgi_application()
database_in_use.refuse_stale_sqlite()
request_finished.connect(checkpoint_if_due)
