from django.apps import AppConfig


class SalvoConfig(AppConfig):
    name = "salvo"

    def ready(self) -> None:
        from salvo.game import Salvo
        from sessions_app import games

        games.register(Salvo())
