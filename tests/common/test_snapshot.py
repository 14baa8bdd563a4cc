import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from common.snapshot import snapshot

# Inside a test's usual transaction, a snapshot would have nothing to do.
pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.both_databases]


def test_an_inner_snapshot_is_part_of_the_outer_one():
    with CaptureQueriesContext(connection) as queries:
        for _ in range(2):
            with snapshot():
                with snapshot():
                    User.objects.count()
                User.objects.count()
    steps = [query["sql"].split()[0] for query in queries]
    assert steps == ["BEGIN", "SELECT", "SELECT", "ROLLBACK"] * 2
