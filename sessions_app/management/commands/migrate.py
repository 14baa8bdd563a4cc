from contextlib import suppress
from typing import Any

from django.core.management.commands import migrate
from django.db import Error, connections

from sessions_app.models import triggers


class Command(migrate.Command):
    """Django's `migrate`, which sends no signal when a migration fails with the triggers off."""

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            super().handle(*args, **options)
        except BaseException:
            # If the database itself has gone, the first error is the one to report.
            with suppress(Error):
                triggers.install(connections[options["database"]])
            raise
