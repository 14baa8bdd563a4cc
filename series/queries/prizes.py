"""Who is owed a prize. Like the table, it follows from the records."""

from dataclasses import dataclass
from datetime import datetime

from series.models import Season, Series
from series.queries.table import ledger_of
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


def prizes_owed(series: Series) -> list[Prize]:
    """The oldest first."""
    ledger = ledger_of(series)
    won = [
        Prize(night.last_game, None, night.date, night.last_game.prize, winner.key, winner.name)
        for night in ledger.nights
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
