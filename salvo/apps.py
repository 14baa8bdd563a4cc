from django.apps import AppConfig


class SalvoConfig(AppConfig):
    name = "salvo"

    def ready(self) -> None:
        from salvo.game import SalvoGame
        from sessions_app.models import games

        games.register(SalvoGame())
