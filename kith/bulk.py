"""Queries about many rows, for which the ORM builds SQL more slowly than SQLite runs it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connections, models
from django.db.models.expressions import RawSQL

T = TypeVar("T")

IDS_PER_QUERY = 10_000  # SQLite takes 32,766 parameters.
ROWS_PER_STATEMENT = 500


def batches(items: Iterable[T], size: int = IDS_PER_QUERY) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def listed(values: Iterable[int] | Iterable[str]) -> RawSQL | list[Any]:
    """For the right side of `__in`: one parameter, where the ORM would prepare each value."""
    if connections["default"].vendor != "sqlite":
        return list(values)
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(values))])


def insert(
    model: type[models.Model],
    names: list[str],
    rows: Sequence[Sequence[Any]],
    *,
    ignore_conflicts: bool = False,
) -> None:
    """`bulk_create` without model instances. A field that is not named must allow null."""
    if not rows:
        return
    connection = connections["default"]
    ops = connection.ops
    by_name = {field.name: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    columns = map(_for_database, fields, zip(*rows, strict=True))
    statement = (
        f"INSERT INTO {ops.quote_name(model._meta.db_table)} "
        f"({', '.join(ops.quote_name(str(field.column)) for field in fields)}) VALUES "
    )
    row = f"({', '.join(['%s'] * len(fields))})"
    ending = " ON CONFLICT DO NOTHING" if ignore_conflicts else ""
    # Not `executemany`: FTS5 would write a segment after each row.
    with connection.cursor() as cursor:
        for batch in batches(zip(*columns, strict=True), ROWS_PER_STATEMENT):
            values = ", ".join([row] * len(batch))
            cursor.execute(statement + values + ending, list(chain.from_iterable(batch)))


def _for_database(field: "models.Field[Any, Any]", values: Sequence[Any]) -> Iterable[Any]:
    connection = connections["default"]
    if isinstance(field, models.DateTimeField):
        return map(connection.ops.adapt_datetimefield_value, values)
    if isinstance(field, models.JSONField | models.UUIDField):
        return (field.get_db_prep_value(value, connection, prepared=True) for value in values)
    return values
