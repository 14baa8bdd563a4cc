import pytest

from common.rows import read_rows
from sessions_app.models import Session
from tests.support.radio import radio


@pytest.mark.both_databases
@pytest.mark.django_db
def test_a_row_is_what_the_orm_reads_whatever_the_order_of_its_columns(host):
    session = radio(host, options={"lives": 5})
    columns = [field.column for field in Session._meta.concrete_fields]
    sql = f"SELECT 7 AS more, {', '.join(columns[::-1])} FROM sessions_app_session WHERE id = %s"
    [read] = read_rows(Session, sql, [session.pk])

    def typed_values(row):
        return [(type(value := getattr(row, column)), value) for column in columns]

    assert typed_values(read) == typed_values(session)
    assert (read.more, read._state.adding) == (7, False)
    assert read_rows(Session, sql, [0]) == []
