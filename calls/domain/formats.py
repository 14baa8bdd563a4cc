"""The radio game's formats: the cards that offer them, choosing one, and their words (R18)."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from calls.domain.forecasts import USUAL_PACE, USUAL_PLAYERS, length_of
from calls.rules.formats import OFFICIAL, SUDDEN_DEATH, Format
from calls.rules.gunnery import MOST_PLAYERS
from common.errors import Refused
from sessions_app.domain.settings import change_settings
from sessions_app.models import Session
from sessions_app.models.games import Preset

_SHORT = 5


def name_of(lives: int) -> str:
    if lives == OFFICIAL:
        return _("Official: 17 lives")
    if lives == SUDDEN_DEATH:
        return _("Sudden death: 1 life")
    return ngettext("%(count)s life", "%(count)s lives", lives) % {"count": lives}


def how_to_go_out(lives: int) -> str:
    if lives == OFFICIAL:
        return _("This is the official game: a fleet is out when all 17 of its cells are hit.")
    if lives == SUDDEN_DEATH:
        return _("This is sudden death: a fleet has 1 life, and is out at its first hit.")
    return ngettext(
        "This is a short game: a fleet has %(count)s life, and each hit takes one.",
        "This is a short game: a fleet has %(count)s lives, and each hit takes one.",
        lives,
    ) % {"count": lives}


def how_to_fire() -> str:
    return _(
        "The players fire: everybody aims, afloat or out, and a lot picks whose shot is next. "
        "It lands on every board."
    )


def playoff_format(lives: int) -> str:
    if lives == OFFICIAL:
        return _("The playoff is an official game, with 17 lives.")
    if lives == SUDDEN_DEATH:
        return _("The playoff is sudden death, with 1 life.")
    return ngettext(
        "In the playoff a fleet has %(count)s life.",
        "In the playoff a fleet has %(count)s lives.",
        lives,
    ) % {"count": lives}


def for_announcement(chosen: Format) -> list[tuple[str, str]]:
    """Labelled sentences."""
    game = [how_to_go_out(chosen.lives)]
    if chosen.is_short:
        game += [
            how_to_fire() if chosen.fire else _("Every call is drawn at random."),
            _("A call that would put out all who remain spares them."),
            _("Every fleet’s lives are public, by name."),
        ]
    playoff = [_("None: if the final call sinks all who remain, nobody wins.")]
    if chosen.playoff:
        playoff = [
            _("If the final call sinks all who remain, they play again."),
            playoff_format(chosen.playoff_lives),
        ]
        if chosen.playoff_lives < OFFICIAL and not chosen.is_short:
            playoff.append(_("Its calls are drawn at random, and its fleets’ lives are public."))
        if chosen.fire:
            playoff.append(_("Its calls are drawn at random."))
    return [(_("Format"), " ".join(game)), (_("Playoff"), " ".join(playoff))]


def check_format(chosen: Format) -> None:
    if chosen.fire and not chosen.is_short:
        raise Refused(_("Players fire only in a short game. Choose 9, 5 or 1 lives."))


def check_options(session: Session) -> None:
    """Refuse the options that a session has just been given, if they do not suit its roster."""
    check_format(chosen := Format.of(session.options))
    if chosen.fire and session.is_playoff:
        raise Refused(_("The players do not fire in a playoff."))
    if chosen.fire and (players := session.entries.count()) > MOST_PLAYERS:
        words = _("At most %(most)s players can fire, and the roster has %(players)s.")
        raise Refused(words % {"most": MOST_PLAYERS, "players": players})
    if (chosen.fire or chosen.by_itself) and session.entries.filter(paper=True).exists():
        require_paper_seats_allowed(session)


def require_paper_seats_allowed(session: Session) -> None:
    chosen = Format.of(session.options)
    if chosen.by_itself:
        raise Refused(_("A game that runs by itself can have no paper seat."))
    if chosen.fire:
        raise Refused(_("A paper seat cannot aim, so a game in which the players fire has none."))


def choose_lives(session: Session, by: User, lives: int) -> None:
    """It changes the announcement, so the players who have joined are told."""
    if session.is_locked:
        raise Refused(_("The roster is locked, so the number of lives cannot change."))
    change_settings(session, by, {"options": {"lives": lives}})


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
