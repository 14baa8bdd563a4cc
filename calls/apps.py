from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CallsConfig(AppConfig):
    name = "calls"
    verbose_name = "Radio Battleship"

    def ready(self) -> None:
        from calls.engine import RadioEngine
        from calls.views.pages import PAGES
        from fleets.seeds import SEEDS
        from sessions_app import engines
        from sessions_app.models import games
        from sessions_app.views import game_pages

        game = games.Game(
            mode="radio",
            label=_("Radio Battleship"),
            summary=_("you call coordinates live, and every player has a private board"),
            host_noun=_("organizer"),
            pause_label=_("Stop calls"),
            resume_label=_("Resume calls"),
            min_players=1,
            max_players=len(SEEDS),
            practice_players=6,
            has_seeds=True,
        )
        games.register(game)
        engines.register(game.mode, RadioEngine())
        game_pages.register(game.mode, PAGES)
