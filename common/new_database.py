"""Giving an empty database its tables in one step.

Django would replay every migration, and build all the models afresh for each operation, which
takes seconds. Migrations of data are passed over, so none may add rows to an empty database.
"""

from collections.abc import Collection

from django.apps.registry import Apps
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder


def create_tables(
    empty: BaseDatabaseWrapper, migrations: Collection[tuple[str, str]] | None = None
) -> Apps:
    """Make the tables as those migrations would leave them, or all of them. Returns the models."""
    loader, recorder = MigrationLoader(None), MigrationRecorder(empty)
    applied = sorted(loader.graph.nodes if migrations is None else migrations)
    apps = loader.project_state(applied).apps
    recorder.ensure_schema()
    with empty.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(empty):
                editor.create_model(model)
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name) for app, name in applied
        )
    return apps
