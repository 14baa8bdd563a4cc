"""What a `battleship` command imports whatever its site is. None of it may read the settings."""

import gc
import pkgutil
from importlib import import_module

_LIBRARIES = """
    django.contrib.admin django.contrib.auth.hashers django.contrib.auth.password_validation
    django.contrib.messages django.contrib.sessions.backends.db django.contrib.staticfiles.finders
    django.core.handlers.asgi django.core.handlers.wsgi django.core.management.commands.migrate
    django.db.backends.postgresql.base django.db.backends.sqlite3.base django.middleware.csrf
    django.template.defaulttags django.templatetags.i18n django.views.generic django.views.i18n
    django_htmx.http django_stubs_ext gunicorn.app.base http_ece icalendar PIL.ImageDraw py_vapid
    uvicorn_worker whitenoise.middleware xlsxwriter
"""
_APPS = ("calls", "outbox", "salvo", "series", "sessions_app")

for _name in [*_LIBRARIES.split(), "battleship_site.cli"]:
    import_module(_name)
for _name in ["fleets", *(f"{app}.rules" for app in _APPS)]:
    for _module in pkgutil.walk_packages(import_module(_name).__path__, f"{_name}."):
        import_module(_module.name)
gc.freeze()
