"""Queries that are built once and then run many times.

Django takes ten times longer to turn a queryset into SQL than SQLite takes to answer it.
"""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, Field, Model, QuerySet

P = ParamSpec("P")
M = TypeVar("M", bound=Model)

Row = Sequence[Any]


class Prepared(Generic[P]):
    """Decorates a function that returns a `values_list`, so that calling it gives the rows.

    The function runs once, with stand-ins for its arguments, so it may only pass them to lookups.
    They can be numbers, strings and times, or for `__in` a list of ids or of one or more strings.
    """

    def __init__(self, queryset: Callable[P, QuerySet[Any, Any]]) -> None:
        self.queryset = queryset
        self._compiled: dict[object, tuple[str, Sequence[Any], Any]] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        values = [*args, *kwargs.values()]
        key = (connection.vendor, *kwargs)
        if key not in self._compiled:
            self._compiled[key] = self._compile(values, list(kwargs))
        sql, params, converters = self._compiled[key]
        params = [p.fill(values, connection) if isinstance(p, _Slot) else p for p in params]
        with connection.cursor() as cursor:
            cursor.execute(sql, params)
            rows: list[Any] = cursor.fetchall()
        if converters:
            rows = [list(row) for row in rows]
        for column, (steps, expression) in converters.items():
            for convert in steps:
                for row in rows:
                    row[column] = convert(row[column], expression, connection)
        return rows

    def _compile(self, values: list[Any], names: list[str]) -> tuple[str, Sequence[Any], Any]:
        slots = [_slot(place, value) for place, value in enumerate(values)]
        unnamed = len(slots) - len(names)
        build: Callable[..., QuerySet[Any, Any]] = self.queryset
        queryset = build(*slots[:unnamed], **dict(zip(names, slots[unnamed:], strict=True)))
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        return sql, params, compiler.get_converters([column for column, *_ in compiler.select])


def columns(model: type[Model], prefix: str = "") -> list[str]:
    """What to select in order to make an `instance`."""
    return [prefix + field.attname for field in model._meta.concrete_fields]


def instance(model: type[M], row: Row) -> M:
    return model.from_db(DEFAULT_DB_ALIAS, columns(model), row)


class _Slot(Expression):
    """Stands for one argument, and takes its place among the parameters of the SQL."""

    output_field: "Field[Any, Any]" = Field()

    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)

    def get_group_by_cols(self) -> list[Any]:
        return []  # It is a constant, and PostgreSQL would read a number as a column's position.

    def fill(self, values: list[Any], connection: BaseDatabaseWrapper) -> Any:
        value = values[self.place]
        is_time = isinstance(value, datetime)
        return connection.ops.adapt_datetimefield_value(value) if is_time else value


class _List(_Slot):
    """One parameter however long the list is, so that the SQL stays the same."""

    def __init__(self, place: int, kind: str) -> None:
        super().__init__(place)
        self.kind = kind

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        if connection.vendor == "postgresql":
            return f"(SELECT unnest(%s::{self.kind}[]))", (self,)
        return "(SELECT value FROM json_each(%s))", (self,)

    def fill(self, values: list[Any], connection: BaseDatabaseWrapper) -> Any:
        listed = values[self.place]
        return listed if connection.vendor == "postgresql" else json.dumps(listed)


def _slot(place: int, value: Any) -> _Slot:
    if not isinstance(value, list):
        return _Slot(place)
    return _List(place, "text" if value and isinstance(value[0], str) else "bigint")
