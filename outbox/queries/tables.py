"""When a series' table is news."""

from collections.abc import Sequence
from dataclasses import dataclass

from outbox.queries.news import News
from series.models import Series
from series.queries.lookups import series_of
from series.queries.table import Table, counts_for_table, current_table

_MAY_CHANGE_THE_TABLE = {
    *("outcome", "status", "closed"),
    *("series_points", "series_merged", "series_parted"),
}


@dataclass(frozen=True)
class NewTable:
    series: Series
    table: Table
    after: News

    @property
    def event_id(self) -> str:
        return f"{self.after.event_id}_table"


def table_after(news: Sequence[News], last_digest: str) -> NewTable | None:
    """The table as it is now, if this news has made it other than the one that was last sent."""
    for each in reversed([each for each in news if each.action in _MAY_CHANGE_THE_TABLE]):
        about = each.about
        series = about if isinstance(about, Series) else series_of(about)
        if series and (isinstance(about, Series) or counts_for_table(about)):
            found = NewTable(series, current_table(series), each)
            return found if found.table.rows and found.table.digest != last_digest else None
    return None
