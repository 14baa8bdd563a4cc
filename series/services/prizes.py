"""Noting that a prize reached its winner. No address or payment detail is asked for (R22)."""

from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from series.events import PrizeNoted
from series.models import Handover, Series
from series.queries.prizes import prizes_owed
from series.services.change import changing_series, emit_in_series


def note_handed_over(series: Series, by: User, reference: str, day: date | None = None) -> None:
    """`reference` is that of a `Prize`. Without `day`, it was handed over today."""
    with changing_series(series) as series:
        prize = next((each for each in prizes_owed(series) if each.reference == reference), None)
        if prize is None:
            raise Refused(_("That prize is not owed any more. The list shows those that are."))
        handover = series.handovers.create(
            session=prize.session,
            season=prize.season,
            name=prize.name,
            key=prize.key,
            handed_on=day or timezone.localdate(timezone=series.zone),
            by=by,
        )
        emit_in_series(series, _noted(handover, handed_over=True), by)


def note_still_owed(series: Series, by: User, handover_id: int) -> None:
    """Take back a note that was made by mistake."""
    with changing_series(series) as series:
        if handover := series.handovers.filter(pk=handover_id).first():
            emit_in_series(series, _noted(handover, handed_over=False), by)
            handover.delete()


def _noted(handover: Handover, *, handed_over: bool) -> PrizeNoted:
    session, season = handover.session, handover.season
    return PrizeNoted(
        session.code if session else None, season.number if season else None, handed_over
    )
