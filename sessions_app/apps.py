from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class SessionsConfig(AppConfig):
    name = "sessions_app"
    verbose_name = "Game sessions"

    def ready(self) -> None:
        from accounts.signals import access_changed
        from sessions_app.models import triggers
        from sessions_app.services import cohosts

        import_module("sessions_app.services.page_expiry")  # It connects its own receivers.
        access_changed.connect(cohosts.after_access_changed)
        pre_migrate.connect(triggers.before_migrating, sender=self)
        post_migrate.connect(triggers.after_migrating, sender=self)
