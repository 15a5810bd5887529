"""Inserts many rows without making a model instance of each.

`bulk_create` spends far longer building its SQL than the database takes to run it, and
holds the write lock all the while.
"""

from collections.abc import Sequence
from typing import Any

from django.db import connections, models


def insert(
    model: type[models.Model],
    names: list[str],
    rows: Sequence[Sequence[Any]],
    *,
    ignore_conflicts: bool = False,
) -> None:
    """Each row has a value for each of the named fields. Any other field must allow null."""
    if not rows:
        return
    connection = connections["default"]
    ops = connection.ops
    by_name = {field.name: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    columns = [
        [field.get_db_prep_value(value, connection, prepared=True) for value in values]
        if isinstance(field, models.DateTimeField | models.JSONField)
        else values
        for field, values in zip(fields, zip(*rows, strict=True), strict=True)
    ]
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {ops.quote_name(model._meta.db_table)} "
            f"({', '.join(ops.quote_name(str(field.column)) for field in fields)}) "
            f"VALUES ({', '.join(['%s'] * len(fields))}) "
            f"{'ON CONFLICT DO NOTHING' if ignore_conflicts else ''}",
            list(zip(*columns, strict=True)),
        )
