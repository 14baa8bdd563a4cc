"""Raw SQL on a real server's database, whichever kind it is."""

import sqlite3
from contextlib import closing
from typing import Any

import psycopg

from benchmarks.rig.server import Server


def query(server: Server, statement: str) -> list[Any]:
    connection: sqlite3.Connection | psycopg.Connection
    if url := server.env["DATABASE_URL"]:
        connection = psycopg.connect(url, autocommit=True)
    else:
        file = server.data_dir / "battleship.sqlite3"
        connection = sqlite3.connect(file, isolation_level=None, timeout=30)
    with closing(connection):
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []
