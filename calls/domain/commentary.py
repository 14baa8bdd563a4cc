"""What each call did, and the story that a game's calls tell, in the active language (R20)."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from calls.domain.history import MadeCall
from calls.domain.position import Position
from calls.rules.commentary import NAMES_KEPT, Commentary, Moment
from common.words import list_words, number

# With more kinds of ship sunk than this, the line counts them together.
_KINDS_NAMED = 2


def latest_call(position: Position) -> dict[str, object]:
    """What every public page says of the last call that stands, and of who is left after it."""
    last, said = position.history.last, position.commentary
    return {
        "last": last,
        "spoken": last and last.coordinate.spoken_in(position.session.language),
        "gunner": said and said.gunner,
        "commentary": said and in_words(said),
        "moment": said and moment_label(said),
        "check": position.history_check,
        "afloat": len(position.active),
        "fleets": position.results.roster_size,
    }


def correction_of(call: MadeCall) -> str:
    words = _("Correction: call %(number)s, %(coordinate)s, is withdrawn.")
    return words % {"number": call.number, "coordinate": call.coordinate}


def in_words(said: Commentary) -> str:
    """Who fired the call, if anybody did, and what it did."""
    return " ".join(filter(None, [_fired(said), effect_in_words(said)]))


def briefly(said: Commentary) -> str:
    """That line with no name but the gunner's."""
    return in_words(replace(said, credited_count=1, out_count=0, spared_count=0, last_life_count=0))


def under_its_moment(said: Commentary) -> str:
    """That line for a page that already has the call's moment as a heading."""
    return in_words(replace(said, moments=[]))


def effect_in_words(said: Commentary) -> str:
    """'Hit 14 fleets and sank 3 destroyers. Ada and Bo are out; 21 left. Half gone!'"""
    sentences = [_totals(said), _spared(said), _out(said), _last_life(said), *_milestones(said)]
    return " ".join(filter(None, sentences))


def headline(said: Commentary) -> str:
    """The one sentence of that line that matters most, to say on the air."""
    who_went = _out(said) if said.out_count else ""
    return _spared(said) or who_went or _last_life(said) or _totals(said) or _out(said)


def moment_label(said: Commentary) -> str:
    """A heading for the greatest of the call's moments, or nothing if it had none."""
    if Moment.SPARED in said.moments:
        return _("Spared!")
    if milestones := _milestones(said):
        return milestones[-1]
    return _("Last life!") if Moment.LAST_LIFE in said.moments else ""


def turning_points(position: Position) -> Iterator[tuple[MadeCall, str]]:
    """The calls that passed a milestone, spared the last fleets, or ended the game."""
    eventful = {*position.results.eliminated().values(), *position.results.spared}
    for call in (position.history.calls[n - 1] for n in sorted(eventful)):
        said = position.commentary_on(call.number)
        if set(said.moments) - {Moment.LAST_LIFE} or (said.out_count and said.left < 2):
            yield call, in_words(said)


def _fired(said: Commentary) -> str:
    if said.credited_count > 1:
        others = _names(said.credited[1:], said.credited_count - 1)
        return _("%(gunner)s fires, with %(names)s.") % {"gunner": said.gunner, "names": others}
    return _("%(gunner)s fires.") % vars(said) if said.gunner else ""


def _totals(said: Commentary) -> str:
    hit = said.fleets_hit
    if hit is None:
        return ""
    if not hit:
        return _("Missed every fleet.")
    if said.at_least:
        words = ngettext("Hit at least %(count)s fleet.", "Hit at least %(count)s fleets.", hit)
    elif said.ships_sunk:
        words = ngettext(
            "Hit %(count)s fleet and sank %(ships)s.",
            "Hit %(count)s fleets and sank %(ships)s.",
            hit,
        )
    else:
        words = ngettext("Hit %(count)s fleet.", "Hit %(count)s fleets.", hit)
    return words % {"count": number(hit), "ships": _ships(said.ships_sunk)}


def _ships(sunk: dict[str, int]) -> str:
    if len(sunk) > _KINDS_NAMED:
        total = sum(sunk.values())
        return ngettext("%(count)s ship", "%(count)s ships", total) % {"count": number(total)}
    return list_words([_count_ships(kind, count) for kind, count in sorted(sunk.items())])


def _count_ships(kind: str, count: int) -> str:
    return {
        "Carrier": ngettext("%(count)s carrier", "%(count)s carriers", count),
        "Battleship": ngettext("%(count)s battleship", "%(count)s battleships", count),
        "Cruiser": ngettext("%(count)s cruiser", "%(count)s cruisers", count),
        "Submarine": ngettext("%(count)s submarine", "%(count)s submarines", count),
        "Destroyer": ngettext("%(count)s destroyer", "%(count)s destroyers", count),
    }[kind] % {"count": number(count)}


def _out(said: Commentary) -> str:
    if not said.out_count:
        return ngettext("%(count)s left.", "%(count)s left.", said.left) % {
            "count": number(said.left)
        }
    if said.left:
        words = ngettext(
            "%(names)s is out; %(left)s left.", "%(names)s are out; %(left)s left.", said.out_count
        )
    else:
        words = ngettext(
            "%(names)s is out; nobody is left.",
            "%(names)s are out; nobody is left.",
            said.out_count,
        )
    return words % {"names": _names(said.out, said.out_count), "left": number(said.left)}


def _spared(said: Commentary) -> str:
    if not said.spared_count:
        return ""
    return ngettext(
        "That would have put everybody out, so %(names)s is spared!",
        "That would have put everybody out, so %(names)s are spared!",
        said.spared_count,
    ) % {"names": _names(said.spared, said.spared_count)}


def _last_life(said: Commentary) -> str:
    count = said.last_life_count
    if not count:
        return ""
    if count < NAMES_KEPT:
        return ngettext(
            "%(names)s is on their last life.", "%(names)s are on their last life.", count
        ) % {"names": list_words(said.last_life)}
    return ngettext(
        "%(count)s fleet is down to its last life.",
        "%(count)s fleets are down to their last life.",
        count,
    ) % {"count": number(count)}


def _milestones(said: Commentary) -> list[str]:
    words: dict[str, str] = {
        Moment.FIRST_OUT: _("First out!"),
        Moment.HALF_GONE: _("Half gone!"),
        # One call can take the count from above five to below it.
        Moment.FINAL_FIVE: _("The final five!") if said.left == 5 else _("Into the final five!"),
        Moment.FINAL_TWO: _("The final two!"),
    }
    return [words[moment] for moment in said.moments if moment in words]


def _names(names: list[str], count: int) -> str:
    return list_words(names, most=NAMES_KEPT - 1, total=count)
