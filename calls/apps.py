from django.apps import AppConfig


class CallsConfig(AppConfig):
    name = "calls"
    verbose_name = "Radio Battleship"

    def ready(self) -> None:
        from calls.game import RadioGame
        from sessions_app.models import games

        games.register(RadioGame())
