"""Whether a real server's database still refuses to change history."""

import sqlite3

import psycopg
import pytest

from benchmarks.rig.sql import query


def assert_history_is_guarded(server):
    for statement in (
        "DELETE FROM calls_call",
        "UPDATE sessions_app_entry SET opened_board = FALSE",
    ):
        with pytest.raises((sqlite3.IntegrityError, psycopg.IntegrityError)):
            query(server, statement)
