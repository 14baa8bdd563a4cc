"""The site for `runserver` or any WSGI server. Pages then poll at intervals."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "battleship_site.settings")
application = get_wsgi_application()
