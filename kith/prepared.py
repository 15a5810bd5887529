"""Queries that are built once and then run many times.

Django takes ten times longer to turn a queryset into SQL than SQLite takes to answer it.
"""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, Field, Model, QuerySet, query

P = ParamSpec("P")
R = TypeVar("R")
Row = Sequence[Any]


class _Compiled(NamedTuple):
    sql: str
    params: Sequence[Any]
    converters: dict[int, Any]
    make: Callable[[Row], Model] | None


class Prepared(Generic[P, R]):
    """Decorates a function that returns a queryset, so that calling it gives a list.

    The queryset is a `values_list`, or of instances with any `select_related`. The function runs
    once, with stand-ins for its arguments, so it may only pass them to lookups. They can be
    numbers, strings and times, or for `__in` a list of ids or of one or more strings.
    """

    def __init__(self, queryset: Callable[P, QuerySet[Any, R]]) -> None:
        self.queryset = queryset
        self._compiled: dict[object, _Compiled] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        connection = connections[DEFAULT_DB_ALIAS]
        values = [*args, *kwargs.values()]
        key = (connection.vendor, *kwargs)
        if key not in self._compiled:
            self._compiled[key] = self._compile(values, list(kwargs))
        sql, params, converters, make = self._compiled[key]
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
        if make:
            rows[:] = map(make, rows)
        return rows

    def first(self, *args: P.args, **kwargs: P.kwargs) -> R | None:
        return next(iter(self(*args, **kwargs)), None)

    def _compile(self, values: list[Any], names: list[str]) -> _Compiled:
        slots = [_slot(place, value) for place, value in enumerate(values)]
        unnamed = len(slots) - len(names)
        build: Callable[..., QuerySet[Any, Any]] = self.queryset
        queryset = build(*slots[:unnamed], **dict(zip(names, slots[unnamed:], strict=True)))
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        make = _maker(queryset.model, compiler) if queryset.query.default_cols else None
        return _Compiled(sql, params, converters, make)


def _maker(model: type[Model], compiler: Any) -> Callable[[Row], Model]:
    """Makes an instance of a row, as Django's `ModelIterable` does."""
    own = compiler.klass_info["select_fields"]
    names = [compiler.select[column][0].target.attname for column in own]
    populators: Any = query.get_related_populators  # Its stub is for a later Django.
    relatives = populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)

    def make(row: Row) -> Model:
        made = model.from_db(DEFAULT_DB_ALIAS, names, row[own[0] : own[-1] + 1])
        for relative in relatives:
            relative.populate(row, made)
        return made

    return make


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
