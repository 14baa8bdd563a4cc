import sqlite3

import pytest
from django.db import connection

from battleship_site.cli import prepare
from battleship_site.config.environment import SetupProblem


@pytest.mark.django_db
def test_a_sqlite_on_which_nobody_could_join_is_refused(monkeypatch):
    monkeypatch.setattr(connection.features, "can_return_columns_from_insert", False)
    with pytest.raises(SetupProblem, match=f"SQLite {sqlite3.sqlite_version}.* needs 3.35"):
        prepare._migrate()
