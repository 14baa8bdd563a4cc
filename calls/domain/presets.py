"""The radio games that are offered to a host who makes a new one."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from calls.domain.forecasts import USUAL_PACE, USUAL_PLAYERS, length_of
from calls.rules.formats import OFFICIAL, SUDDEN_DEATH, Format
from sessions_app.models.games import Preset

_SHORT = 5


def presets() -> list[Preset]:
    return [
        _preset("radio", _("Official game"), _("Live on the air, with 17 lives each.")),
        _preset("short", _("Short game"), _("Five lives each. Calls are drawn at random."), _SHORT),
        _preset(
            "fire", _("Players fire"), _("Five lives each, and everybody aims."), _SHORT, fire=True
        ),
    ]


def _preset(
    name: str, title: str, summary: str, lives: int = OFFICIAL, *, fire: bool = False
) -> Preset:
    """Fired games are as long as drawn ones (R23)."""
    chosen = Format(lives=lives, playoff_lives=SUDDEN_DEATH)
    minutes = length_of(USUAL_PLAYERS, USUAL_PACE, chosen, with_caller=not chosen.is_short).minutes
    minutes = 5 * round(minutes / 5)
    length = ngettext("about %(count)s minute", "about %(count)s minutes", minutes)
    options = {"lives": lives, "fire": fire}
    return Preset(name, "radio", title, summary, length % {"count": minutes}, options)
