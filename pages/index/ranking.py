"""Finding and ordering documents: BM25, with the title counting for more than the text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, islice
from math import ceil

import numpy as np
from django.db.models import Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import Exact, GreaterThan
from numpy.typing import NDArray

from kith.bulk import listed
from pages.index import postings
from pages.index.describing import (
    GRADES,
    OPENING_LENGTHS,
    WEIGHTS,
    opening_label,
    site_label,
    sketch,
)
from pages.index.models import Entry, Shelf, shelf_named
from pages.index.postings import Numbers
from pages.query import Filters
from pages.text.terms import compounds, fold, joined_term, keywords, terms

MAX_TERMS = 24
NAMING_SHARE = 0.6  # Of the query, in a title. Rare terms count for more.
# With more titles than this about the query, it names a subject rather than a document.
MAX_RIVALS = 8
_STEPS_PER_WEIGHT = 2000


def _none() -> Numbers:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Ranking:
    """Document numbers, best first."""

    numbers: Numbers = field(default_factory=_none)
    # The few that have every term, and whose titles have most of the query.
    named: Numbers = field(default_factory=_none)
    # No document has every term, so these have at least half of them.
    is_partial: bool = False

    def after(self, first: Numbers) -> Numbers:
        """These few numbers, and then the others."""
        if not len(first):
            return self.numbers
        return np.concatenate([first, self.numbers[~np.isin(self.numbers, first)]])


def search(shelf_name: str, filters: Filters) -> Ranking:
    shelf = shelf_named(shelf_name)
    if shelf is None:
        return Ranking()
    wanted = _wanted(filters)
    on_sites = _union(_labelled(shelf, map(site_label, filters.sites))) if filters.sites else None
    if wanted:
        numbers, weights = _weigh(shelf, wanted, compounds(filters.words)[:MAX_TERMS])
    elif on_sites is not None:
        numbers, weights = on_sites, np.ones((1, len(on_sites)), np.int8)
    else:
        return Ranking()
    frequency = np.array([np.count_nonzero(row) for row in weights])
    rarity = np.log1p((shelf.size - frequency + 0.5) / (frequency + 0.5))
    shares = (rarity / rarity.sum())[:, None]

    held = (weights > 0).sum(axis=0, dtype=np.int8)
    if len(unwanted := _unwanted(shelf, filters)):
        held *= ~np.isin(numbers, unwanted)
    if on_sites is not None:
        held *= np.isin(numbers, on_sites)
    is_partial = not (held == len(weights)).any()
    kept = np.flatnonzero(held >= (max(2, ceil(len(weights) / 2)) if is_partial else len(weights)))
    kept = kept[::-1]  # Among equals, the highest number comes first.
    if filters.phrases or filters.excluded:
        kept = kept[_fit_phrases(shelf, numbers[kept], filters)]
    numbers, weights = numbers[kept], weights.take(kept, axis=1)
    # As 16-bit integers, scores are sorted in linear time.
    scores = (shares * _STEPS_PER_WEIGHT * weights).sum(axis=0).astype(np.int16)
    places = _none() if is_partial else _named(weights, shares)
    return Ranking(
        numbers[np.argsort(-scores, kind="stable")],
        numbers[places[np.argsort(-scores[places], kind="stable")]],
        is_partial and bool(len(kept)),
    )


def named(shelf_name: str, filters: Filters) -> Numbers:
    """The `named` of a search. Most queries name nothing, which can be told without ranking."""
    shelf = shelf_named(shelf_name)
    if shelf is None:
        return _none()
    wanted = _wanted(filters)
    if wanted and filters == Filters(filters.words) and not compounds(filters.words):
        anywhere = [_tokens(shelf, term) for term in wanted]
        in_title = [tokens[GRADES:] for tokens in anywhere]
        if len(wanted) > 1 and not postings.count_holders([*anywhere, [*chain(*in_title)]], 1):
            return _none()
        if postings.count_holders(in_title, MAX_RIVALS + 1) > MAX_RIVALS:
            return _none()
    return search(shelf_name, filters).named


def complete(shelf_name: str, beginnings: Sequence[str]) -> Numbers:
    """Documents whose titles may have words that begin with each of these, highest number first.

    Only a word's first few letters are compared, so check the titles.
    """
    openings = [
        opening_label(letters[: max(n for n in OPENING_LENGTHS if n <= len(letters))])
        for letters in map(fold, beginnings[:MAX_TERMS])
        if len(letters) >= min(OPENING_LENGTHS)
    ]
    if not openings or not (shelf := shelf_named(shelf_name)):
        return _none()
    found = _labelled(shelf, openings)
    return reduce(lambda some, others: some[np.isin(some, others)], found)[::-1]


def holders_of(shelf: Shelf, wanted: Iterable[str]) -> list[Numbers]:
    """For each term or label, the documents that have it at any weight."""
    return postings.holders(list(map(shelf.digest, wanted)), shelf.base, any_weight=True)


def _labelled(shelf: Shelf, labels: Iterable[str]) -> list[Numbers]:
    return postings.holders(list(map(shelf.digest, labels)), shelf.base)


def _wanted(filters: Filters) -> list[str]:
    return list(islice(dict.fromkeys(keywords(filters.words)), MAX_TERMS))


def _named(weights: NDArray[np.int8], shares: NDArray[np.float64]) -> Numbers:
    """The columns of the documents that the query all but names."""
    in_title = weights > GRADES
    some = np.flatnonzero(in_title.any(axis=0))
    places = some[(shares * in_title[:, some]).sum(axis=0) >= NAMING_SHARE]
    return places if len(places) <= MAX_RIVALS else _none()


def _tokens(shelf: Shelf, term: str) -> list[str]:
    """The term at each weight, from the lowest."""
    digest = shelf.digest(term)
    return [f"{digest}{weight}" for weight in WEIGHTS]


def _holders_by_weight(shelf: Shelf, wanted: Iterable[str]) -> list[list[Numbers]]:
    found = postings.holders([t for term in wanted for t in _tokens(shelf, term)], shelf.base)
    return [found[start : start + len(WEIGHTS)] for start in range(0, len(found), len(WEIGHTS))]


def _weigh(shelf: Shelf, wanted: list[str], names: list[str]) -> tuple[Numbers, NDArray[np.int8]]:
    """Some documents, among them all with a wanted term, and a row of weights for each term."""
    found = _holders_by_weight(shelf, [*wanted, *map(joined_term, names)])
    numbers, column_of = _columns([held for by_weight in found for held in by_weight if len(held)])
    weights = np.zeros((len(found), len(numbers)), np.int8)
    for row, by_weight in zip(weights, found, strict=True):
        for weight, holders in zip(WEIGHTS, by_weight, strict=True):
            row[column_of(holders)] = weight
    # "nodejs" stands for both terms of "node.js", and beats finding the two apart.
    for name, joined in zip(names, weights[len(wanted) :], strict=True):
        for part in map(wanted.index, set(terms(name)).intersection(wanted)):
            weights[part] = np.maximum(weights[part], joined + (joined > 0))
    return numbers, weights[: len(wanted)]


def _columns(lists: list[Numbers]) -> tuple[Numbers, Callable[[Numbers], Numbers]]:
    """Ascending numbers that include all of these, and a way to find their places."""
    low = min((numbers[0] for numbers in lists), default=0)
    high = max((numbers[-1] for numbers in lists), default=0)
    if high - low < 3 * sum(map(len, lists)):  # A very common term: gaps cost less than sorting.
        return np.arange(low, high + 1), lambda numbers: numbers - low
    merged = _union(lists)
    return merged, merged.searchsorted


def _unwanted(shelf: Shelf, filters: Filters) -> Numbers:
    single_terms = [found[0] for text in filters.excluded if len(found := terms(text)) == 1]
    unwanted = [*single_terms[:MAX_TERMS], *map(site_label, filters.excluded_sites)]
    return _union(holders_of(shelf, unwanted)) if unwanted else _none()


def _fit_phrases(shelf: Shelf, numbers: Numbers, filters: Filters) -> NDArray[np.bool_]:
    """For each document, whether it has the wanted phrases and no excluded one."""
    wanted = [found for text in filters.phrases if (found := terms(text))]
    unwanted = [found for text in filters.excluded if len(found := terms(text)) > 1]
    if not (wanted or unwanted):
        return np.ones(len(numbers), np.bool_)
    entries = Entry.objects.filter(
        *(GreaterThan(_place_of(phrase), 0) for phrase in wanted),
        *(Exact(_place_of(phrase), 0) for phrase in unwanted),
        pk__in=listed((numbers + shelf.base).tolist()),
    )
    return np.isin(numbers + shelf.base, list(entries.values_list("pk", flat=True)))


def _place_of(phrase: list[str]) -> StrIndex:
    return StrIndex("sketch", Value(sketch(phrase)))  # `contains` would ignore case on SQLite.


def _union(lists: Iterable[Numbers]) -> Numbers:
    # The lists are sorted, which a stable sort makes use of and np.unique does not.
    merged = np.sort(np.concatenate([_none(), *lists]), kind="stable")
    return merged[np.diff(merged, prepend=-1) > 0]
