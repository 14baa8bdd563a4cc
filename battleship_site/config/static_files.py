"""Static files: hashed and compressed once collected, and served from source until then."""

from pathlib import Path

from django.contrib.staticfiles.apps import StaticFilesConfig as DjangoStaticFilesConfig
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticFilesConfig(DjangoStaticFilesConfig):
    # Compressing files that no page asks for would treble the time that a first start takes.
    ignore_patterns = [
        *DjangoStaticFilesConfig.ignore_patterns,
        "django_htmx/ext/*",
        "django_htmx/*-4*",
        "django_htmx/htmx-2.js",
        "admin/js/vendor/jquery/jquery.js",
        "admin/js/vendor/select2/select2.full.js",
        "admin/js/vendor/xregexp/xregexp.js",
    ]


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    support_js_module_import_aggregation = True

    def stored_name(self, name: str) -> str:
        return str(super().stored_name(name)) if self.hashed_files else name


class Middleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    def add_files(self, root: str | Path, prefix: str | None = None) -> None:
        # WhiteNoise would warn of a missing folder, which here only means "not collected".
        if Path(root).is_dir():
            super().add_files(root, prefix)
