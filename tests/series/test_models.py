"""A series' log, adjustments and ended seasons are only ever added to."""

import pytest
from django.db import connection

from series.domain import blanking, founding, scoring, seasons
from series.models import Adjustment, FinalNight, FinalRow, SeriesLogEntry
from tests.series.season import new_series, play_night
from tests.sessions_app.models.test_triggers import is_refused, let_through

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.mark.parametrize("model", [Adjustment, FinalNight, FinalRow, SeriesLogEntry])
def test_its_rows_cannot_be_rewritten_and_go_only_with_the_whole_series(host, model):
    kept, deleted = new_series(host), new_series(host, code="OTHER")
    for series in (kept, deleted):
        scoring.adjust_points(series, host, [("Ada", 3)], "Our old table.")
        play_night(series, "Ada")
        seasons.end_season(series, host)
    founding.delete_series(deleted)
    connection.check_constraints()
    assert {row.series for row in model.objects.all()} == {kept}
    assert let_through(model) == []


def test_a_stored_row_can_only_lose_its_name(host):
    series = new_series(host)
    play_night(series, "Ada")
    seasons.end_season(series, host)
    update, blank = "UPDATE series_finalrow SET", "key = '', name = ''"
    for change in ("key = '', name = 'Bo'", f"{blank}, place = 2", f"{blank}, scores = '[]'"):
        assert is_refused(f"{update} {change}")
    assert not is_refused(f"{update} {blank}")


def test_the_logs_words_can_change_only_as_a_name_is_removed(host):
    series = new_series(host)
    play_night(series, "Ada")
    seasons.end_season(series, host)
    reword = "UPDATE series_serieslogentry SET text = 'Nothing happened.'"
    assert is_refused(reword)
    blanking.blank_name(FinalRow.objects.get(), host)
    assert is_refused(f"{reword}, public = NOT public")
    scoring.adjust_points(series, host, [("Bo", 3)], "Cake.")
    assert is_refused(reword)
