"""What a request read from the database, and whether it would read the same at another moment.

A view that is sent the same request and is given the same rows gives the same answer. Running
its statements again costs far less than running the view.
"""

from contextlib import contextmanager

from django.db import DatabaseError, connection

from tests.support.scratch import rolled_back


@contextmanager
def statements_run():
    statements = []

    def note(execute, sql, values, many, context):
        for each in values if many else [values]:
            statements.append((sql, each and tuple(each)))
        return execute(sql, values, many, context)

    with connection.execute_wrapper(note):
        yield statements


class Database:
    """The database at one moment. Make another as soon as anything has been written for good."""

    def __init__(self):
        self._selected = {}

    def results_of(self, statements):
        if all(sql.startswith("SELECT") for sql, _ in statements):
            for statement in set(statements) - self._selected.keys():
                self._selected[statement] = _result_of(*statement)
            return [self._selected[statement] for statement in statements]
        with rolled_back():
            return [_result_of(*statement) for statement in statements]


def _result_of(sql, values):
    with connection.cursor() as cursor:
        try:
            cursor.execute(sql, values)
            return cursor.fetchall(), cursor.rowcount
        except DatabaseError as error:
            return str(error)
