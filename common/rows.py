"""Reading and adding rows as the ORM does, less the work that it repeats at every call.

They are for the few statements that nearly every request runs, or every join of a crowd.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.db import connection
from django.db.models import Field, Model
from django.db.models.expressions import Col

M = TypeVar("M", bound=Model)


class _Field(NamedTuple):
    column: Col
    converters: list[Callable[..., Any]]


def read_rows(model: type[M], sql: str, parameters: Sequence[Any] | Mapping[str, Any]) -> list[M]:
    """As `model.objects.raw`, for a query that selects every field. Other columns are set too.

    `raw` works out at every call how to convert each column, which for a session takes longer
    than the query. This does it once.
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        return [_instance(model, dict(zip(names, row, strict=True))) for row in cursor.fetchall()]


def add_rows(model: type[M], rows: list[M]) -> list[M]:
    """As `model.objects.bulk_create`. The statement for a single row is built only once."""
    if len(rows) != 1:
        return model._default_manager.bulk_create(rows)
    [row], (sql, fields) = rows, _insertion(model)
    values = [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        [row.pk] = cursor.fetchone()
    row._state.adding, row._state.db = False, connection.alias
    return rows


@cache
def _insertion(model: type[Model]) -> tuple[str, list["Field[Any, Any]"]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join(["%s"] * len(fields))
    sql = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({places}) RETURNING id'
    return sql, fields


def _instance(model: type[M], row: dict[str, Any]) -> M:
    fields, values = _fields_of(model, connection.vendor), []
    for name, field in fields.items():
        value = row.pop(name)
        for convert in field.converters:
            value = convert(value, field.column, connection)
        values.append(value)
    instance = model.from_db(connection.alias, list(fields), values)
    vars(instance).update(row)
    return instance


@cache
def _fields_of(model: type[Model], vendor: str) -> dict[str, _Field]:
    """Kept for each `vendor`, since a restore into PostgreSQL also works on a SQLite file."""
    fields = {}
    for field in model._meta.concrete_fields:
        column = field.get_col(model._meta.db_table)
        converters = connection.ops.get_db_converters(column) + column.get_db_converters(connection)
        fields[field.attname] = _Field(column, converters)
    return fields
