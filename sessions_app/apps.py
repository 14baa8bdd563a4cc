from importlib import import_module
from pkgutil import walk_packages

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate, pre_migrate


class SessionsConfig(AppConfig):
    name = "sessions_app"
    verbose_name = "Game sessions"

    def ready(self) -> None:
        from sessions_app.models import triggers

        self._import_domains()
        pre_migrate.connect(triggers.before_migrating, sender=self)
        post_migrate.connect(triggers.after_migrating, sender=self)

    def _import_domains(self) -> None:
        """Importing a subject registers its kinds of event, and connects its receivers."""
        for app in apps.get_app_configs():
            for module in walk_packages([f"{app.path}/domain"], f"{app.name}.domain."):
                import_module(module.name)
