"""Keeping PostgreSQL from checking foreign keys with plans that it made for empty tables."""

from django.db import connection


def forget_plans() -> None:
    """Call it last in a transaction that may have added or deleted thousands of rows.

    The commit checks each row's foreign keys, with plans that the connection keeps until the
    statistics change. One that was made while a table was small reads all of it for every row.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("DISCARD PLANS")
