"""Model instances from SQL, for the few reads that start nearly every request."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.db import connection
from django.db.models import Model
from django.db.models.expressions import Col

M = TypeVar("M", bound=Model)


class _Field(NamedTuple):
    column: Col
    converters: list[Callable[..., Any]]


def read_rows(
    model: type[M], sql: str, parameters: Sequence[object] | Mapping[str, object]
) -> list[M]:
    """As `model.objects.raw`, for a query that selects every field. Other columns are set too.

    `raw` works out at every call how to convert each column, which for a session takes longer
    than the query. This does it once, and saves 1 ms of a join.
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        return [_instance(model, dict(zip(names, row, strict=True))) for row in cursor.fetchall()]


def _instance(model: type[M], row: dict[str, Any]) -> M:
    fields, values = _fields_of(model), []
    for name, field in fields.items():
        value = row.pop(name)
        for convert in field.converters:
            value = convert(value, field.column, connection)
        values.append(value)
    instance = model.from_db(connection.alias, list(fields), values)
    vars(instance).update(row)
    return instance


@cache
def _fields_of(model: type[Model]) -> dict[str, _Field]:
    fields = {}
    for field in model._meta.concrete_fields:
        column = field.get_col(model._meta.db_table)
        converters = connection.ops.get_db_converters(column) + column.get_db_converters(connection)
        fields[field.attname] = _Field(column, converters)
    return fields
