"""Which migrations a database has had."""

from django.apps.registry import Apps
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder


def applied(database: BaseDatabaseWrapper) -> set[tuple[str, str]]:
    return set(MigrationRecorder(database).applied_migrations())


def pending(database: BaseDatabaseWrapper) -> bool:
    executor = MigrationExecutor(database)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def give_migrations(empty: BaseDatabaseWrapper, wanted: set[tuple[str, str]]) -> Apps:
    """Apply just those migrations, and return the models as they then are."""
    executor = MigrationExecutor(empty)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in everything if (step[0].app_label, step[0].name) in wanted]
    return executor.migrate(sorted(wanted), plan).apps


def is_from_later_release(database: BaseDatabaseWrapper) -> bool:
    loader = MigrationLoader(None)
    replaced = {key for squashed in loader.replacements.values() for key in squashed.replaces}
    return bool(applied(database) - set(loader.disk_migrations) - replaced)
