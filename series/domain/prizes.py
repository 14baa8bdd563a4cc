"""Who is owed a prize, and noting that it reached them. No address or payment detail is kept."""

from dataclasses import dataclass
from datetime import date, datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from series.domain.change import changing_series, emit_in_series
from series.domain.table import ledger_of
from series.models import Handover, Season, Series
from sessions_app.domain.events import Event
from sessions_app.models import Session


@dataclass(frozen=True)
class Prize:
    """A night's prize, which has the `session` that decided it, or else a season's."""

    session: Session | None
    season: Season | None
    won_at: datetime
    text: str
    key: str
    name: str

    @property
    def reference(self) -> str:
        """How a form names it. A new winner makes it another prize."""
        source = self.session.code if self.session else self.season and self.season.number
        return f"{'game' if self.session else 'season'}:{source}:{self.key}"


@dataclass(frozen=True)
class PrizeNoted(Event):
    action = "series_prize"
    is_public = False

    game: str | None  # The code of the game, for a night's prize.
    season: int | None  # The number of the season, for a season's.
    handed_over: bool

    def sentence(self) -> str:
        if self.game and self.handed_over:
            words = _("The prize of game %(game)s was noted as handed over.")
        elif self.game:
            words = _("The prize of game %(game)s was noted as still owed.")
        elif self.handed_over:
            words = _("The prize of season %(season)s was noted as handed over.")
        else:
            words = _("The prize of season %(season)s was noted as still owed.")
        return words % {"game": self.game, "season": self.season}


def prizes_owed(series: Series) -> list[Prize]:
    """The oldest first."""
    ledger = ledger_of(series)
    won = [
        Prize(night.last_game, None, night.date, night.last_game.prize, winner.key, winner.name)
        for table in ledger.tables_with(series.sessions().exclude(prize=""))
        for night in table.nights
        if night.last_game.prize and night.result and (winner := night.result.champion)
    ]
    won += [
        Prize(None, table.season, table.season.ended_at, table.season.prize, row.key, row.name)
        for table in ledger.tables
        if table.season.ended_at and table.season.prize
        for row in table.leaders
    ]
    handed = set(series.handovers.values_list("session", "season", "key"))
    owed = [
        prize
        for prize in won
        if (prize.session and prize.session.pk, prize.season and prize.season.pk, prize.key)
        not in handed
    ]
    return sorted(owed, key=lambda prize: prize.won_at)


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
