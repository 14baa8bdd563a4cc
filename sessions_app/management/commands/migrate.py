from contextlib import suppress
from typing import Any

from django.core.management.commands import migrate
from django.db import Error, connections
from django.db.migrations.recorder import MigrationRecorder

from common.new_database import create_tables
from sessions_app.models import triggers

# With any of these, the command is asked for something other than all the present tables.
_OTHER_TASKS = ("app_label", "check_unapplied", "fake", "fake_initial", "plan", "prune")


class Command(migrate.Command):
    """Django's `migrate`, with a short way for a new database.

    It also puts the triggers back when a migration fails, as Django then sends no signal.
    """

    def handle(self, *args: Any, **options: Any) -> None:
        database = connections[options["database"]]
        is_plain = not any(options[name] for name in _OTHER_TASKS)
        try:
            if is_plain and not MigrationRecorder(database).applied_migrations():
                create_tables(database)
                if options["verbosity"]:
                    self.stdout.write("Created the tables of a new database.")
            super().handle(*args, **options)
        except BaseException:
            # If the database itself has gone, the first error is the one to report.
            with suppress(Error):
                triggers.install(database)
            raise
