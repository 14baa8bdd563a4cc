from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SalvoConfig(AppConfig):
    name = "salvo"

    def ready(self) -> None:
        from salvo.engine import SalvoEngine
        from salvo.rules import MAX_PLAYERS, MIN_PLAYERS
        from salvo.views.pages import PAGES
        from sessions_app import engines
        from sessions_app.models import games
        from sessions_app.views import game_pages

        game = games.Game(
            mode="salvo",
            label=_("Salvo"),
            summary=_("a slow game for a forum, with secret shots at one shared ocean"),
            host_noun=_("moderator"),
            pause_label=_("Pause"),
            resume_label=_("Resume"),
            min_players=MIN_PLAYERS,
            max_players=MAX_PLAYERS,
            practice_players=6,
            has_lasting_links=True,
            allows_resigning=True,
            hosts_may_play=False,
        )
        games.register(game)
        engines.register(game.mode, SalvoEngine())
        game_pages.register(game.mode, PAGES)
