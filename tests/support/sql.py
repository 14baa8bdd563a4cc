"""Raw SQL on a real server's database, whichever kind it is."""

import sqlite3
from contextlib import closing

import psycopg
import pytest


def query(server, statement):
    if url := server.env["DATABASE_URL"]:
        connection = psycopg.connect(url, autocommit=True)
    else:
        file = server.data_dir / "battleship.sqlite3"
        connection = sqlite3.connect(file, isolation_level=None, timeout=30)
    with closing(connection):
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def assert_history_is_guarded(server):
    for statement in (
        "DELETE FROM calls_call",
        "UPDATE sessions_app_entry SET opened_board = FALSE",
    ):
        with pytest.raises((sqlite3.IntegrityError, psycopg.IntegrityError)):
            query(server, statement)
