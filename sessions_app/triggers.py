"""Database triggers that keep the record from being rewritten, even by raw SQL.

They refuse to change or delete history rows and a locked roster, and to undo a lock or a close.
The one way out is deleting a whole closed session that an admin has marked.

They are not in migrations: SQLite drops a table's triggers whenever a migration remakes it, so
they come off before migrating and go back on afterwards.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

from sessions_app.models import CommunityRules, Entry, HistoryRow, Session

_PREFIX = "battleship_guard_"
_SESSIONS = Session._meta.db_table


@dataclass(frozen=True)
class _Guard:
    table: str
    event: str
    condition: str
    message: str

    @property
    def name(self) -> str:
        return f"{_PREFIX}{self.event.lower()}_{self.table}"[:63]


def install(connection: BaseDatabaseWrapper) -> None:
    """Put on any trigger that is missing."""
    tables = set(connection.introspection.table_names())
    present = _installed(connection)
    missing = [
        guard
        for guard in _guards(connection)
        if guard.table in tables and guard.name not in present
    ]
    if not missing or _SESSIONS not in tables:
        return
    write = _sqlite_statements if connection.vendor == "sqlite" else _postgresql_statements
    with transaction.atomic(connection.alias), connection.cursor() as cursor:
        for guard in missing:
            for statement in write(guard):
                cursor.execute(statement)


def remove(connection: BaseDatabaseWrapper) -> None:
    with transaction.atomic(connection.alias), connection.cursor() as cursor:
        for name in _installed(connection):
            if connection.vendor == "sqlite":
                cursor.execute(f'DROP TRIGGER "{name}"')
            else:
                cursor.execute(f'DROP FUNCTION IF EXISTS "{name}" CASCADE')


def before_migrating(using: str, plan: list[Any], **kwargs: Any) -> None:
    if plan:
        remove(connections[using])


def after_migrating(using: str, **kwargs: Any) -> None:
    install(connections[using])


def _guards(connection: BaseDatabaseWrapper) -> Iterator[_Guard]:
    differs = "IS NOT" if connection.vendor == "sqlite" else "IS DISTINCT FROM"
    for model in apps.get_models():
        if issubclass(model, HistoryRow) and not model._meta.proxy:
            yield from _append_only(model, connection, unless=_is("OLD", "marked_for_deletion"))
    yield from _append_only(CommunityRules, connection, unless="1 = 0")
    yield from _roster_guards(connection)
    yield from _session_guards(connection, differs)


def _append_only(
    model: type[Model], connection: BaseDatabaseWrapper, unless: str
) -> Iterator[_Guard]:
    table, message = model._meta.db_table, "History rows are only ever added."
    yield _Guard(table, "UPDATE", "1 = 1", message)
    yield _Guard(table, "DELETE", f"NOT ({unless})", message)
    if connection.vendor == "sqlite":
        yield _Guard(table, "INSERT", _replaces_a_row(model), message)
    else:
        yield _Guard(table, "TRUNCATE", "1 = 1", message)


def _roster_guards(connection: BaseDatabaseWrapper) -> Iterator[_Guard]:
    table, message = Entry._meta.db_table, "A locked roster cannot change."
    was_locked, is_locked = (_is(row, "locked_at IS NOT NULL") for row in ("OLD", "NEW"))
    marked = _is("OLD", "marked_for_deletion")
    inserted = is_locked
    if connection.vendor == "sqlite":
        inserted += f" OR {_replaces_a_row(Entry)}"
    else:
        yield _Guard(table, "TRUNCATE", "1 = 1", message)
    yield _Guard(table, "INSERT", inserted, message)
    yield _Guard(table, "UPDATE", f"{was_locked} OR {is_locked} OR NEW.id <> OLD.id", message)
    yield _Guard(table, "DELETE", f"{was_locked} AND NOT {marked}", message)


def _session_guards(connection: BaseDatabaseWrapper, differs: str) -> Iterator[_Guard]:
    def changed(*columns: str) -> str:
        return " OR ".join(f"NEW.{column} {differs} OLD.{column}" for column in columns)

    message = "A session's key, lock and close are final."
    final = (
        f"{changed('id', 'code', 'mode', 'game_key')}"
        f" OR (OLD.locked_at IS NOT NULL AND ({changed('locked_at', 'fingerprint')}))"
        f" OR (OLD.closed_at IS NOT NULL AND ({changed('closed_at', 'ending', 'locked_at')}))"
        " OR (NEW.marked_for_deletion AND NEW.closed_at IS NULL)"
    )
    yield _Guard(_SESSIONS, "UPDATE", final, message)
    yield _Guard(_SESSIONS, "DELETE", "NOT OLD.marked_for_deletion", message)
    if connection.vendor == "sqlite":
        yield _Guard(_SESSIONS, "INSERT", _replaces_a_row(Session), message)


def _is(row: str, state: str) -> str:
    """Whether the session that the row belongs to is in that state."""
    return f"EXISTS (SELECT 1 FROM {_SESSIONS} WHERE id = {row}.session_id AND {state})"


def _replaces_a_row(model: type[Model]) -> str:
    """SQLite's INSERT OR REPLACE deletes the rows in its way without running delete triggers."""
    meta = model._meta
    keys = [[field] for field in meta.concrete_fields if field.unique]
    for constraint in meta.constraints:
        names = getattr(constraint, "fields", ())
        if names and getattr(constraint, "condition", None) is None:
            keys.append([field for field in meta.concrete_fields if field.name in names])
    matches = (" AND ".join(f'"{f.column}" = NEW."{f.column}"' for f in key) for key in keys)
    return " OR ".join(f"EXISTS (SELECT 1 FROM {meta.db_table} WHERE {match})" for match in matches)


def _sqlite_statements(guard: _Guard) -> Iterator[str]:
    message = guard.message.replace("'", "''")
    yield (
        f'CREATE TRIGGER IF NOT EXISTS "{guard.name}" BEFORE {guard.event} ON {guard.table} '
        f"WHEN {guard.condition} BEGIN SELECT RAISE(ABORT, '{message}'); END"
    )


def _postgresql_statements(guard: _Guard) -> Iterator[str]:
    message = guard.message.replace("'", "''")
    scope = "STATEMENT" if guard.event == "TRUNCATE" else "ROW"
    yield (
        f'CREATE OR REPLACE FUNCTION "{guard.name}"() RETURNS trigger LANGUAGE plpgsql AS $$ '
        f"BEGIN IF {guard.condition} THEN RAISE integrity_constraint_violation "
        f"USING MESSAGE = '{message}'; END IF; RETURN COALESCE(NEW, OLD); END $$"
    )
    yield (
        f'CREATE OR REPLACE TRIGGER "{guard.name}" BEFORE {guard.event} ON {guard.table} '
        f'FOR EACH {scope} EXECUTE FUNCTION "{guard.name}"()'
    )


def _installed(connection: BaseDatabaseWrapper) -> set[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)")
        return {name for (name,) in cursor.fetchall() if name.startswith(_PREFIX)}
