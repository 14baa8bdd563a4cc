"""A season's standings and attendance, as rows for CSV and xlsx."""

from collections.abc import Iterator
from datetime import tzinfo

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from common.spreadsheets import Row
from series.domain.scale import describe_countback
from series.domain.table import Table
from series.models import BLANK_NAME
from sessions_app.rules.names import exact_fold


def standings_rows(table: Table) -> Iterator[Row]:
    """The last two columns are there only in a season that has their rule."""
    season = table.season
    yield [
        *(pgettext("in a ranking", "Place"), _("Name"), _("Points"), _("Played"), _("Wins")),
        *([_("Countback")] if season.countback else []),
        *([_("Points not counted")] if season.best_nights else []),
    ]
    for row in table.rows:
        yield [
            *(row.place, row.name, row.points, row.played, row.wins),
            *([describe_countback(row.countback)] if season.countback else []),
            *([sum(table.dropped(row.key).values())] if season.best_nights else []),
        ]


def attendance_rows(table: Table, zone: tzinfo) -> Iterator[Row]:
    """A column for each night that counts, with the points won. An absence is an empty cell."""
    nights = table.counted_nights
    headings = [f"{n.date.astimezone(zone):%Y-%m-%d} {n.code}" for n in nights]
    yield [_("Name"), _("Played"), *headings]
    for row in sorted(table.rows, key=lambda row: exact_fold(row.name)):
        scores = (night.scores.get(row.key) for night in nights)
        yield [row.name, row.played, *(score.points if score else None for score in scores)]


def adjustment_rows(table: Table, zone: tzinfo) -> Iterator[Row]:
    yield [_("Date"), _("Name"), _("Points"), _("Reason")]
    for each in table.adjustments:
        row = table.row_of(each.key)
        name = row.name if row else BLANK_NAME
        yield [f"{each.created_at.astimezone(zone):%Y-%m-%d}", name, each.points, each.reason]
