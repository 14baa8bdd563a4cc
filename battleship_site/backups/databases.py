"""Whole databases: opening a second one, their migrations, and copying one into another."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path

from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import IntegrityError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from battleship_site.config import environment

_BATCH = 2000


def opened(file: Path, alias: str = "backup") -> AbstractContextManager[BaseDatabaseWrapper]:
    """A SQLite file as a second Django database."""
    config = connections.configure_settings({"default": environment.sqlite_database(file)})
    return attached(DatabaseWrapper(config["default"], alias))


@contextmanager
def attached(database: BaseDatabaseWrapper) -> Iterator[BaseDatabaseWrapper]:
    """Let queries name this database by its alias, and close it afterwards."""
    connections[database.alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[database.alias]


@contextmanager
def as_the_sites_database(file: Path) -> Iterator[None]:
    """Let the site's own services work on a SQLite file. It affects only this thread."""
    usual = connections["default"]
    try:
        with opened(file, "default"):
            yield
    finally:
        connections["default"] = usual


def migrate(database: BaseDatabaseWrapper) -> None:
    call_command("migrate", database=database.alias, interactive=False, verbosity=0)


def copy_rows(apps: Apps, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Make the target's rows the source's, all or none. Both must have those models' tables.

    The triggers must be off, as they would refuse to let a locked roster in.
    """
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    ]
    with transaction.atomic(target.alias), target.cursor() as cursor:
        target.check_constraints()  # PostgreSQL empties no table that has checks outstanding.
        for statement in target.ops.sql_flush(no_style(), [m._meta.db_table for m in models]):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        target.check_constraints()


def applied_migrations(database: BaseDatabaseWrapper) -> set[tuple[str, str]]:
    return set(MigrationRecorder(database).applied_migrations())


def has_pending_migrations(database: BaseDatabaseWrapper) -> bool:
    executor = MigrationExecutor(database)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def is_from_later_release(database: BaseDatabaseWrapper) -> bool:
    loader = MigrationLoader(None)
    replaced = {key for squashed in loader.replacements.values() for key in squashed.replaces}
    return bool(applied_migrations(database) - set(loader.disk_migrations) - replaced)


def _copy_table(
    model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    # These are plain INSERTs, because saving through the ORM would give rows new times.
    fields, quote = model._meta.local_concrete_fields, target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"
    originals = model._base_manager.using(source.alias).order_by("pk")
    rows = (
        [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
        for row in originals.values_list(*(field.attname for field in fields)).iterator()
    )
    with target.cursor() as cursor:
        while batch := list(islice(rows, _BATCH)):
            cursor.executemany(insert, batch)
    if model._base_manager.using(target.alias).count() != originals.count():
        raise IntegrityError(f"{model._meta.db_table} was not copied whole")
