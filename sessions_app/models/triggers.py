"""Database triggers that keep the record from being rewritten, even by raw SQL.

They refuse to change or delete history rows and a locked roster, and to undo a lock or a close.
The one way out is deleting a whole closed session that an admin has marked.

History that belongs to something other than a session, such as a series' log, names its foreign key
to that owner in `append_only_within`. Its rows can be deleted only after their owner. If it lists
fields in `blankable`, an update may change those and nothing else, when the SQL in `blankable_if`
holds.

They are not in migrations: SQLite drops a table's triggers whenever a migration remakes it, so
they come off before migrating and go back on afterwards, even if a migration fails (see the
`migrate` command).
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.apps import apps
from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from sessions_app.models import CommunityRules, Entry, HistoryRow, IssuedCode, Session

_PREFIX = "battleship_guard_"
_SESSIONS = Session._meta.db_table
_ENTRIES = Entry._meta.db_table


@dataclass(frozen=True)
class _Guard:
    table: str
    event: str
    condition: str
    message: str

    @property
    def name(self) -> str:
        """It changes with the rule, so that a later release's rule takes the old one's place."""
        digest = hashlib.sha256(f"{self.table} {self.condition} {self.message}".encode())
        return f"{_PREFIX}{self.event.lower()}_{digest.hexdigest()[:16]}"


def install(connection: BaseDatabaseWrapper) -> None:
    """Put on any trigger that is missing, and take off any that is out of date."""
    tables = set(connection.introspection.table_names())
    if _SESSIONS not in tables:
        return
    wanted = {guard.name: guard for guard in _guards(connection, tables)}
    if wanted.keys() == _installed(connection):
        return
    write = _sqlite_statements if connection.vendor == "sqlite" else _postgresql_statements
    with transaction.atomic(connection.alias), connection.cursor() as cursor:
        remove(connection)
        for guard in wanted.values():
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


def _guards(connection: BaseDatabaseWrapper, tables: set[str]) -> Iterator[_Guard]:
    for model in apps.get_models():
        table = model._meta.db_table
        if model._meta.proxy or table not in tables:
            continue
        if issubclass(model, HistoryRow):
            yield from _append_only(connection, table, unless=_is("OLD", "marked_for_deletion"))
        elif model in (CommunityRules, IssuedCode):
            yield from _append_only(connection, table, unless="1 = 0")
        elif owner := getattr(model, "append_only_within", None):
            is_gone = _is_gone(model._meta.get_field(owner))
            yield from _append_only(connection, table, is_gone, _rewrites(connection, model))
    if _ENTRIES in tables:
        yield from _roster_guards(connection)
    yield from _session_guards(connection)


def _append_only(
    connection: BaseDatabaseWrapper, table: str, unless: str, rewrites: str = "1 = 1"
) -> Iterator[_Guard]:
    message = "History rows are only ever added."
    yield _Guard(table, "UPDATE", rewrites, message)
    yield _Guard(table, "DELETE", f"NOT ({unless})", message)
    yield _against_silent_deletes(connection, table, message)


def _rewrites(connection: BaseDatabaseWrapper, model: Any) -> str:
    """Whether an update does more than the model allows with its `blankable` fields."""
    if not (blankable := getattr(model, "blankable", ())):
        return "1 = 1"
    fixed = [field.column for field in model._meta.concrete_fields if field.name not in blankable]
    return f"{_changed(connection, *fixed)} OR NOT ({model.blankable_if})"


def _changed(connection: BaseDatabaseWrapper, *columns: str) -> str:
    differs = "IS NOT" if connection.vendor == "sqlite" else "IS DISTINCT FROM"
    return " OR ".join(f"NEW.{column} {differs} OLD.{column}" for column in columns)


def _roster_guards(connection: BaseDatabaseWrapper) -> Iterator[_Guard]:
    message = "A locked roster cannot change."
    was_locked, is_locked = (_is(row, "locked_at IS NOT NULL") for row in ("OLD", "NEW"))
    marked = _is("OLD", "marked_for_deletion")
    yield _Guard(_ENTRIES, "INSERT", is_locked, message)
    yield _Guard(_ENTRIES, "UPDATE", f"{was_locked} OR {is_locked} OR NEW.id <> OLD.id", message)
    yield _Guard(_ENTRIES, "DELETE", f"{was_locked} AND NOT {marked}", message)
    yield _against_silent_deletes(connection, _ENTRIES, message)


def _session_guards(connection: BaseDatabaseWrapper) -> Iterator[_Guard]:
    changed = partial(_changed, connection)
    message = "A session's key, lock and close are final."
    final = (
        f"{changed('id', 'code', 'mode', 'game_key')}"
        f" OR (OLD.locked_at IS NOT NULL AND ({changed('locked_at', 'fingerprint')}))"
        f" OR (OLD.closed_at IS NOT NULL AND ({changed('closed_at', 'ending', 'locked_at')}))"
        # `predecessor_id` is unique, so on SQLite an UPDATE OR REPLACE to a value that is in use
        # would delete the other session.
        f" OR (NEW.predecessor_id IS NOT NULL AND {changed('predecessor_id')})"
        " OR (NEW.marked_for_deletion AND OLD.closed_at IS NULL)"
        # Otherwise one could mark a session, delete a few rows and take the mark off again.
        " OR (OLD.marked_for_deletion AND NOT NEW.marked_for_deletion)"
    )
    yield _Guard(_SESSIONS, "UPDATE", final, message)
    yield _Guard(_SESSIONS, "DELETE", "NOT OLD.marked_for_deletion", message)
    yield _against_silent_deletes(connection, _SESSIONS, message)


def _is(row: str, state: str) -> str:
    """Whether the session that the row belongs to is in that state."""
    return f"EXISTS (SELECT 1 FROM {_SESSIONS} WHERE id = {row}.session_id AND {state})"


def _is_gone(foreign_key: Any) -> str:
    """Whether the row that a deleted row points at no longer exists."""
    owners = foreign_key.related_model._meta.db_table
    return f"NOT EXISTS (SELECT 1 FROM {owners} WHERE id = OLD.{foreign_key.column})"


def _against_silent_deletes(connection: BaseDatabaseWrapper, table: str, message: str) -> _Guard:
    """PostgreSQL's TRUNCATE and SQLite's INSERT OR REPLACE run no delete trigger."""
    if connection.vendor != "sqlite":
        return _Guard(table, "TRUNCATE", "1 = 1", message)
    matches = (
        " AND ".join(f'"{column}" = NEW."{column}"' for column in key)
        for key in _unique_keys(connection, table)
    )
    in_the_way = " OR ".join(f"EXISTS (SELECT 1 FROM {table} WHERE {match})" for match in matches)
    return _Guard(table, "INSERT", in_the_way, message)


def _unique_keys(connection: BaseDatabaseWrapper, table: str) -> list[tuple[str, ...]]:
    """The table's unique keys, read from SQLite: after a failed migration the models are ahead."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM pragma_table_info(%s) WHERE pk", [table])
        keys = {tuple(name for (name,) in cursor.fetchall())}
        cursor.execute(
            'SELECT name FROM pragma_index_list(%s) WHERE "unique" AND NOT partial', [table]
        )
        for (index,) in cursor.fetchall():
            cursor.execute("SELECT name FROM pragma_index_info(%s)", [index])
            keys.add(tuple(name for (name,) in cursor.fetchall()))
    return sorted(key for key in keys if all(key))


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
