"""A database made in one step is the one that its migrations would make."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from battleship_site.backups import databases
from common.new_database import create_tables

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def empty(request, tmp_path):
    """Opens a further database, of the kind that the tests run on."""

    def open_one(alias):
        if connection.vendor == "sqlite":
            return databases.opened(tmp_path / alias, alias)
        database = connection.copy(alias)
        url = request.getfixturevalue("postgres").new_database()
        database.settings_dict["NAME"] = url.rpartition("/")[2]
        return databases.attached(database)

    return open_one


def contents(database):
    """Each table's columns, keys and number of rows. The names of keys are left out."""
    read, found = database.introspection, {}
    with database.cursor() as cursor:
        for table in read.table_names():
            columns = sorted(read.get_table_description(cursor, table))
            keys = read.get_constraints(cursor, table).values()
            keys = sorted(str({**key, "columns": sorted(key["columns"])}) for key in keys)
            cursor.execute(f"SELECT count(*) FROM {table}")
            found[table] = columns, keys, cursor.fetchone()
    return found, databases.applied_migrations(database)


@pytest.mark.slow
@pytest.mark.both_databases
def test_the_tables_are_those_of_the_migrations_midway_and_at_the_end(empty):
    with empty("stepwise") as stepwise:
        executor = MigrationExecutor(stepwise)
        executor.migrate([("sessions_app", "0001_initial")])
        with empty("midway") as midway:
            create_tables(midway, databases.applied_migrations(stepwise))
            assert contents(midway) == contents(stepwise)
        executor = MigrationExecutor(stepwise)
        executor.migrate(executor.loader.graph.leaf_nodes())
        with empty("whole") as whole:
            create_tables(whole)
            assert contents(whole) == contents(stepwise)


def test_asking_for_the_plan_makes_no_table(empty):
    with empty("new") as new:
        call_command("migrate", "--plan", database="new", stdout=(plan := StringIO()))
        assert "sessions_app.0001_initial" in plan.getvalue()
        assert new.introspection.table_names() == []
