from importlib import import_module

from django.apps import AppConfig


class UpkeepConfig(AppConfig):
    name = "battleship_site.upkeep"

    def ready(self) -> None:
        # Importing a kind of event registers it, so that a game's log can put it into words.
        import_module("battleship_site.backups.events")
