"""A small column store: rows are appended, struck out, and looked up by any integer column."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]

# New rows are scanned, until that has cost as much as scanning the table so many times.
_SCANS_BEFORE_SORTING = 10


class _Sorted(NamedTuple):
    order: Array  # Rows, by their value in one column
    keys: Array  # The distinct values
    starts: Array  # Where each of those begins in `order`, and then where the last one ends


class Table:
    def __init__(self, **dtypes: DTypeLike) -> None:
        self._columns = {name: np.zeros(0, dtype) for name, dtype in dtypes.items()}
        self._columns["alive"] = np.zeros(0, bool)
        self._sorted: dict[str, _Sorted] = {}
        self._scanned: Counter[str] = Counter()
        self.size = 0
        self.struck = 0

    def __getitem__(self, column: str) -> Array:
        """A view that may be written to, unless rows are looked up by this column."""
        return self._columns[column][: self.size]

    def append(self, count: int, **values: ArrayLike) -> None:
        """Add rows. Columns that are left out hold zero."""
        if not count:
            return
        end = self.size + count
        if end > len(self._columns["alive"]):
            for name, column in self._columns.items():
                self._columns[name] = np.zeros((end * 5 // 4, *column.shape[1:]), column.dtype)
                self._columns[name][: self.size] = column[: self.size]
        for name, value in {"alive": True, **values}.items():
            self._columns[name][self.size : end] = value
        self.size = end

    def append_where(self, wanted: Array, **values: ArrayLike) -> None:
        chosen = {name: np.asarray(value)[wanted] for name, value in values.items()}
        self.append(int(np.count_nonzero(wanted)), **chosen)

    def find(self, column: str, values: ArrayLike) -> Array:
        """The living rows that hold one of these distinct values."""
        if column not in self._sorted or self._scanned[column] > _SCANS_BEFORE_SORTING * self.size:
            self.sort(column)
        order, keys, starts = self._sorted[column]
        wanted = np.asarray(values, keys.dtype)
        _, places = places_in(keys, wanted)
        ends = starts[places + 1]
        counts = ends - starts[places]
        spans = (ends - counts.cumsum()).repeat(counts)
        rows = order[spans + np.arange(len(spans))].astype(np.intp)
        if len(order) < self.size:
            self._scanned[column] += self.size - len(order)
            [recent] = among(self[column][len(order) :], wanted).nonzero()
            rows = np.concatenate([rows, recent + len(order)])
        living: Array = rows[self["alive"][rows]] if self.struck else rows
        return living

    def look_up(self, column: str, values: Array) -> tuple[Array, Array]:
        """In a column of unique values: which of these occur, and the rows of those that do."""
        rows = self.find(column, distinct(values))
        rows = rows[self[column][rows].argsort()]
        occurs, places = places_in(self[column][rows], values)
        return occurs, rows[places]

    def strike(self, column: str, values: ArrayLike) -> Array:
        rows = self.find(column, values)
        self["alive"][rows] = False
        self.struck += len(rows)
        return rows

    def sort(self, *columns: str) -> None:
        """Index the columns now. `find` would when it had to."""
        for column in columns:
            order = self[column].argsort().astype(np.int32)
            values = self[column][order]
            [starts] = is_first(values).nonzero()
            bounds = np.append(starts, self.size).astype(np.int32)
            self._sorted[column] = _Sorted(order, values[starts], bounds)
            self._scanned[column] = 0


class Register(Table):
    """One row for each id, so that other tables can use small row numbers in place of ids."""

    def __init__(self, **dtypes: DTypeLike) -> None:
        super().__init__(id=np.int64, **dtypes)
        self.row_of: dict[int, int] = {}

    def enter(self, ids: Iterable[int]) -> Array:
        """The rows of these ids, new ones included."""
        row_of = self.row_of
        given = list(ids)
        rows = np.array([row_of.setdefault(id_, len(row_of)) for id_ in given], np.intp)
        self.append(len(row_of) - self.size)
        self["id"][rows] = given
        return rows

    def known(self, ids: Iterable[int]) -> Array:
        return np.array([self.row_of[id_] for id_ in ids if id_ in self.row_of], np.intp)


def totals(groups: Array, values: Array | None, size: int) -> Array:
    """The sum of the values in each of the groups 0 to `size` - 1, or else their count."""
    return np.bincount(groups, values, size).astype(float, copy=False)


def maxima(groups: Array, values: Array, size: int) -> Array:
    """The greatest value in each group, and at least zero."""
    greatest = np.zeros(size, values.dtype)
    np.maximum.at(greatest, groups, values)
    return greatest


def distinct(values: Array) -> Array:
    """As `np.unique`, which hashes first and is then ten times slower on integers."""
    ordered = np.sort(values)
    return ordered[is_first(ordered)]


def is_first(ordered: Array) -> Array:
    """Which of these sorted values differ from the one before."""
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return first


def best(scores: Array, count: int) -> Array:
    """The places of the highest scores, in no order."""
    if len(scores) <= count:
        return np.arange(len(scores))
    return np.argpartition(-scores, count)[:count]


def places_in(ordered: Array, values: Array) -> tuple[Array, Array]:
    """Which of the values occur in a sorted array, and where those that do are."""
    places = ordered.searchsorted(values)
    if not len(ordered):
        return np.zeros(len(values), bool), places[:0]
    occurs = ordered.take(places, mode="clip") == values
    return occurs, places[occurs]


def among(values: Array, others: ArrayLike) -> Array:
    """As `np.isin`, which takes longer to choose its method than this takes on short arrays."""
    return places_in(np.sort(others), values)[0]
