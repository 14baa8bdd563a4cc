import pytest
from django.db import connection

from battleship_site.backups import databases
from common.new_database import create_tables
from common.rows import add_rows, read_rows
from sessions_app.models import LogEntry, Session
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


@pytest.mark.both_databases
@pytest.mark.django_db
@pytest.mark.parametrize("count", [1, 2])
def test_rows_are_added_with_their_defaults_and_get_their_ids(host, count):
    columns = {"session": radio(host), "by": host, "action": "joined", "data": {"name": "50% Ñ"}}
    added = add_rows(LogEntry, [LogEntry(**columns) for _ in range(count)])
    assert len(added) == count
    for row in added:
        stored = LogEntry.objects.get(pk=row.pk)
        assert (stored.by, stored.data, stored.created_at) == (host, row.data, row.created_at)
        assert not row._state.adding


@pytest.mark.both_databases
@pytest.mark.django_db(transaction=True)
def test_a_restores_sqlite_file_is_read_rightly_after_the_sites_own_database(host, tmp_path):
    session, sql = radio(host), "SELECT * FROM sessions_app_session"
    assert read_rows(Session, sql, []) == [session]
    with databases.opened(tmp_path / "draft") as draft:
        databases.copy_rows(create_tables(draft), connection, draft)
    with databases.as_the_sites_database(tmp_path / "draft"):
        [read] = read_rows(Session, sql, [])
    assert read.locked_at == session.locked_at
