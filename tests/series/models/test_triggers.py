"""A series' log and adjustments are only ever added to."""

import pytest
from django.db import connection

from series.models import Adjustment, SeriesLogEntry
from series.services import founding, scoring
from tests.series.season import new_series
from tests.sessions_app.models.test_triggers import let_through

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.mark.parametrize("model", [Adjustment, SeriesLogEntry])
def test_its_rows_cannot_be_rewritten_and_go_only_with_the_whole_series(host, model):
    kept, deleted = new_series(host), new_series(host, code="OTHER")
    for series in (kept, deleted):
        scoring.adjust_points(series, host, [("Ada", 3)], "Our old table.")
    founding.delete_series(deleted)
    connection.check_constraints()
    assert {row.series for row in model.objects.all()} == {kept}
    assert let_through(model) == []
