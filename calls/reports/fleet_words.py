"""What a player's phone says aloud, in the active language."""

import json
from functools import cache

from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from fleets.ships import SHIP_LENGTHS, Fleet
from sessions_app.reports.grid import ship_name


def fleet_in_words(fleet: Fleet) -> list[str]:
    """One sentence for each ship, with every cell as it is said on the air."""
    language = get_language()
    return [
        f"{ship_name(ship.name)}: {', '.join(cell.spoken_in(language) for cell in ship.cells)}."
        for ship in fleet.ships
    ]


@cache
def phrases_to_speak(language: str) -> str:
    """As JSON. The phone fills in their places, and speaks them whatever the page's language."""
    with override(language):
        return json.dumps(_phrases(), ensure_ascii=False)


def _phrases() -> dict[str, str]:
    return {
        "call": _("Call %(number)s: %(spoken)s."),
        "correction": _("Correction: call %(number)s, %(coordinate)s, is withdrawn."),
        "miss": _("Miss."),
        "hit": _("Hit on your %(ship)s."),
        "sunk": _("Your %(ship)s is sunk."),
        "out": _("Your fleet is sunk."),
        "won": _("You win!"),
        **{name: ship_name(name) for name in SHIP_LENGTHS},
    }
