from django.apps import AppConfig
from django.db.models.signals import post_migrate


class OutboxConfig(AppConfig):
    name = "outbox"

    def ready(self) -> None:
        from outbox.domain.destinations import hand_on
        from outbox.domain.notifications import subscriptions
        from outbox.domain.services.push import make_key_if_missing
        from sessions_app.signals import holds_ended, successor_started

        successor_started.connect(hand_on)
        holds_ended.connect(subscriptions.end_seatless)
        post_migrate.connect(make_key_if_missing, sender=self)
