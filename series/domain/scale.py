"""A season's scale of points, its best nights and its tie rule (R22), with the words for them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.words import list_words, number
from series.domain.change import changing_series, current_season, emit_in_series
from series.models import Season, Series
from series.rules.points import FOR_TOP_GUNNER, MOST_PLACES, Finishes
from sessions_app.domain.events import Event


@dataclass(frozen=True)
class ScaleChanged(Event):
    action = "series_scale"

    scale: list[int]
    best_nights: int | None

    def sentence(self) -> str:
        changed = _("The points changed, for the whole of this season.")
        return " ".join([changed, _places(self.scale), _nights(self.best_nights)])


def set_scale(series: Series, by: User, scale: Sequence[int], best_nights: int | None) -> None:
    """It holds for all the nights of the present season, and for later seasons."""
    with changing_series(series) as series:
        season = current_season(series)
        if (season.scale, season.best_nights) != (list(scale), best_nights):
            season.scale, season.best_nights = list(scale), best_nights
            season.save()
            emit_in_series(series, ScaleChanged(season.scale, best_nights), by)


def describe_scale(season: Season) -> str:
    sentences = [_places(season.scale), _("Only a champion gets the points for place 1.")]
    if season.series.options.get("fire"):
        sentences.append(_("The top gunner gets %(points)s more.") % {"points": FOR_TOP_GUNNER})
    if season.best_nights:
        sentences.append(_nights(season.best_nights))
    if season.countback:
        sentences.append(_("Wins break a tie, then second places, and so on (countback)."))
    else:
        sentences.append(_("Wins break a tie."))
    return " ".join(sentences)


def describe_countback(finishes: Finishes) -> str:
    """Each place once, with how often it was taken if that is more than once."""
    return ", ".join(
        f"{ordinal(place)} ×{times}" if times > 1 else str(ordinal(place))
        for place, times in Counter(finishes).items()
    )


def _places(scale: Sequence[int]) -> str:
    words = ngettext(
        "A night gives 1 point for playing, and %(points)s more for place %(count)s.",
        "A night gives 1 point for playing, and %(points)s more for places 1 to %(count)s.",
        len(scale),
    )
    points = list_words([number(each) for each in scale], most=MOST_PLACES)
    return words % {"points": points, "count": len(scale)}


def _nights(best_nights: int | None) -> str:
    if best_nights is None:
        return _("Every night counts.")
    return ngettext(
        "Only each player's best night gives points.",
        "Only each player's best %(count)s nights give points.",
        best_nights,
    ) % {"count": best_nights}
