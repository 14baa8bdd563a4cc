"""Ending a season, which stores its table (R22)."""

from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.errors import Refused
from common.words import list_words
from series.domain.change import changing_series, current_season, emit_in_series
from series.domain.table import Table, current_table
from series.models import FinalNight, FinalRow, Season, Series
from sessions_app.domain.events import Event


@dataclass(frozen=True)
class SeasonEnded(Event):
    action = "series_season"

    number: int
    champions: list[str]  # More than one if nothing parts them.

    def sentence(self) -> str:
        return ngettext(
            "Season %(number)s has ended. Its champion is %(names)s.",
            "Season %(number)s has ended. Its champions are %(names)s.",
            len(self.champions),
        ) % {"number": self.number, "names": list_words(self.champions)}


def end_season(
    series: Series,
    by: User,
    *,
    number: int | None = None,
    digest: str = "",
    name: str = "",
    prize: str | None = None,
) -> Season:
    """`number` and `digest` are those of the season and the table that the host's page showed."""
    with changing_series(series) as series:
        season, table = current_season(series), current_table(series)
        if number and number != season.number:
            raise Refused(_("That season has already ended. This is the present one."))
        if digest and digest != table.digest:
            raise Refused(_("The table has changed since you saw it. Look again, then repeat."))
        if not table.players:
            raise Refused(_("Nobody is in this season's table yet, so there is nothing to end."))
        if games := table.unclosed_games:
            words = _("The season cannot end until game %(code)s is closed.")
            raise Refused(words % {"code": games[0].code})
        season.ended_at, season.name = timezone.now(), name
        season.prize = series.season_prize if prize is None else prize
        season.save()
        _store(series, table)
        following = series.seasons.create(
            number=season.number + 1, scale=season.scale, best_nights=season.best_nights
        )
        undecided = [night.pk for night in table.nights if not night.last_game.is_closed]
        series.nights.filter(pk__in=undecided).update(season=following)
        emit_in_series(series, SeasonEnded(season.number, [row.name for row in table.leaders]), by)
        return season


def _store(series: Series, table: Table) -> None:
    nights, owners = table.counted_nights, {"series": series, "season": table.season}
    FinalNight.objects.bulk_create(
        FinalNight(**owners, night_id=each.pk, date=each.date, code=each.code, players=each.players)
        for each in nights
    )
    FinalRow.objects.bulk_create(
        FinalRow(
            **owners,
            key=row.key,
            name=row.name,
            place=row.place,
            points=row.points,
            played=row.played,
            wins=row.wins,
            countback=row.countback,
            scores=[
                [night.pk, score.place, score.points, score.won, score.is_top_gunner]
                for night in nights
                if (score := night.scores.get(row.key))
            ],
        )
        for row in table.rows
    )
