"""The one settings file. The environment drives it; docs/deploying.md lists the variables."""

import os
import zoneinfo
from functools import cache
from pathlib import Path

import django_stubs_ext
import environ
from django.utils.functional import lazy

from battleship_site.config import data_folder, environment, release

# Lets annotations such as ModelAdmin[Call] be evaluated.
django_stubs_ext.monkeypatch()

_env = environ.Env()

DEBUG = _env.bool("BATTLESHIP_DEBUG", default=False)
DATA_DIR = data_folder.location()
BACKUP_DIR = data_folder.backup_location(DATA_DIR)
RELEASE = release.release_digest()
# Lazy, so that merely importing the settings writes no file.
_stored_secret = lazy(cache(data_folder.secret), str)
# This avoids _env, which would take a key that starts with $ for the name of another variable.
SECRET_KEY = os.environ.get("BATTLESHIP_SECRET_KEY") or _stored_secret(DATA_DIR)

# Addresses. Everything follows from the one that players open.

PUBLIC_URL = environment.public_url(_env.str("BATTLESHIP_PUBLIC_URL", default=""))
_https = PUBLIC_URL.startswith("https:")

ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *([environment.host_of(PUBLIC_URL)] if PUBLIC_URL else []),
    *(host.strip() for host in _env.list("BATTLESHIP_EXTRA_HOSTS", default=[])),
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
# The site speaks plain http, so an https address means that a proxy stands in front of it.
TRUSTED_PROXIES = environment.proxy_networks(
    _env.list("BATTLESHIP_TRUSTED_PROXIES", default=["127.0.0.1", "::1"] if _https else [])
)

# Security

SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://") if _https else None
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
# A visitor who forges this header only spoils their own connection.
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _https else None
SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60 if _https else 0
# Browsers ignore this header on plain http, and complain about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _https else None
# These ask to demand https of every name below this one, and to join the browsers' preload list.
# Both would bind sites that are not ours, and are hard to undo.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"] if _https else []
CSRF_FAILURE_VIEW = "battleship_site.errors.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
# Lets hosts send a game's news to plain http and to addresses on this machine's own network.
PRIVATE_DESTINATIONS = _env.bool("BATTLESHIP_PRIVATE_DESTINATIONS", default=False)

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'; "
    "script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "media-src 'self'; manifest-src 'self'; connect-src 'self'"
)

# The application

INSTALLED_APPS = [
    "accounts",
    "sessions_app",
    "calls",
    "salvo",
    "series",
    "outbox",
    "accounts.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "battleship_site.config.static_files.StaticFilesConfig",
    "django.contrib.humanize",
    "django.forms",
    "django_htmx",
    "template_partials",
]

MIDDLEWARE = [
    "battleship_site.middleware.client_address",
    "battleship_site.middleware.log_actions",
    "battleship_site.middleware.content_security_policy",
    "battleship_site.middleware.uncached_by_default",
    "django.middleware.security.SecurityMiddleware",
    "battleship_site.config.static_files.Middleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "battleship_site.middleware.refuse_early",
    "django.middleware.gzip.GZipMiddleware",
    "battleship_site.middleware.cookieless_feed",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "battleship_site.middleware.LanguageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "accounts.once.middleware",
    "django_htmx.middleware.HtmxMiddleware",
    "sessions_app.views.access.RefusalMiddleware",
]

ROOT_URLCONF = "battleship_site.urls"
WSGI_APPLICATION = "battleship_site.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [release.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "template_partials.templatetags.partials"],
            "libraries": {"once": "accounts.once", "upkeep": "battleship_site.upkeep.status"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "common.addresses.site_reach",
                "sessions_app.views.access.community",
            ],
        },
    },
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

DATABASES = {
    "default": environment.database(
        _env.str("DATABASE_URL", default=""), DATA_DIR / data_folder.SQLITE_FILE
    )
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español"), ("de", "Deutsch")]
LOCALE_PATHS = [Path(__file__).with_name("locale")]
USE_TZ = True
TIME_ZONE = "UTC"
# Zones come from the tzdata package alone. Python would prefer the system's, which may be older.
zoneinfo.reset_tzpath([])

# Hosts' accounts

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/organize/"
LOGOUT_REDIRECT_URL = LOGIN_URL
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]

# Static files. Each version is collected into a folder of its own, so none is ever stale.

STATIC_URL = "/static/"
STATICFILES_DIRS = [release.STATIC]
STATIC_ROOT = (
    Path(_env.str("BATTLESHIP_STATIC_DIR", default="") or DATA_DIR / "static").absolute()
    / release.static_digest()
)
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "battleship_site.config.static_files.Storage"},
}
WHITENOISE_USE_FINDERS = True
WHITENOISE_KEEP_ONLY_HASHED_FILES = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "()": "battleship_site.config.logs.Formatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        },
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "INFO"},
    "loggers": {
        "django": {"handlers": [], "level": "INFO"},
        "django.server": {"handlers": [], "propagate": True},
        # A wrong game code or a refused form is the visitor's business, and they were told.
        "django.request": {"level": "ERROR"},
    },
}
