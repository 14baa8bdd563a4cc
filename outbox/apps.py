from django.apps import AppConfig


class OutboxConfig(AppConfig):
    name = "outbox"

    def ready(self) -> None:
        from outbox.domain.destinations import hand_on
        from sessions_app.signals import successor_started

        successor_started.connect(hand_on)
