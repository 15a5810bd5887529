"""Finding and ordering documents: BM25, with the title counting for more than the text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from pages.index import postings
from pages.index.describing import GRADES, OPENING_LENGTHS, WEIGHTS, opening_label, site_label
from pages.index.models import Shelf
from pages.index.postings import Numbers
from pages.query import Filters
from pages.text.terms import compounds, fold, joined_term, keywords, terms

MAX_TERMS = 24
_STEPS_PER_WEIGHT = 2000


@dataclass(frozen=True)
class Ranking:
    """Document numbers, best first. Phrases are not checked: that takes the documents' text."""

    numbers: Numbers = field(default_factory=lambda: np.empty(0, np.int64))
    # For each, how much of the query is in its title, from 0 to 1. Rare terms count for more.
    in_title: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    # No document has every term, so these have at least half of them.
    is_partial: bool = False


def search(shelf_name: str, filters: Filters) -> Ranking:
    shelf = Shelf.objects.filter(name=shelf_name).first()
    if shelf is None:
        return Ranking()
    wanted = list(islice(dict.fromkeys(keywords(filters.words)), MAX_TERMS))
    on_sites = _union(holders_of(shelf, map(site_label, filters.sites))) if filters.sites else None
    if wanted:
        numbers, weights = _weigh(shelf, wanted, compounds(filters.words)[:MAX_TERMS])
    elif on_sites is not None:
        numbers, weights = on_sites, np.ones((1, len(on_sites)), np.int8)
    else:
        return Ranking()
    frequency = np.array([np.count_nonzero(row) for row in weights])
    rarity = np.log1p((shelf.size - frequency + 0.5) / (frequency + 0.5))

    allowed = ~np.isin(numbers, _unwanted(shelf, filters))
    if on_sites is not None:
        allowed &= np.isin(numbers, on_sites)
    held = (weights > 0).sum(axis=0, dtype=np.int8) * allowed
    is_partial = not (held == len(weights)).any()
    kept = np.flatnonzero(held >= (max(2, len(weights) / 2) if is_partial else len(weights)))
    kept = kept[::-1]  # Among equals, the highest number comes first.
    weights = weights.take(kept, axis=1)
    shares = (rarity / rarity.sum())[:, None]
    # As 16-bit integers, scores are sorted in linear time.
    scores = (shares * _STEPS_PER_WEIGHT * weights).sum(axis=0).astype(np.int16)
    order = np.argsort(-scores, kind="stable")
    in_title = (shares * (weights > GRADES)).sum(axis=0)
    return Ranking(numbers[kept[order]], in_title[order], is_partial)


def complete(shelf_name: str, beginnings: Sequence[str]) -> Numbers:
    """Documents whose titles may have words that begin with each of these, highest number first.

    Only a word's first few letters are compared, so check the titles.
    """
    openings = [
        opening_label(letters[: max(n for n in OPENING_LENGTHS if n <= len(letters))])
        for letters in map(fold, beginnings[:MAX_TERMS])
        if len(letters) >= min(OPENING_LENGTHS)
    ]
    if not openings or not (shelf := Shelf.objects.filter(name=shelf_name).first()):
        return Ranking().numbers
    found = holders_of(shelf, openings)
    return reduce(lambda some, others: some[np.isin(some, others)], found)[::-1]


def holders_of(shelf: Shelf, wanted: Iterable[str]) -> list[Numbers]:
    """For each term or label, the documents that have it at any weight."""
    return postings.holders(list(map(shelf.digest, wanted)), shelf.base, any_weight=True)


def _holders_by_weight(shelf: Shelf, wanted: Iterable[str]) -> list[list[Numbers]]:
    tokens = [f"{digest}{weight}" for digest in map(shelf.digest, wanted) for weight in WEIGHTS]
    found = postings.holders(tokens, shelf.base)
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
    return _union(holders_of(shelf, unwanted) if unwanted else [])


def _union(lists: Iterable[Numbers]) -> Numbers:
    # The lists are sorted, which a stable sort makes use of and np.unique does not.
    merged = np.sort(np.concatenate([np.empty(0, np.int64), *lists]), kind="stable")
    return merged[np.diff(merged, prepend=-1) > 0]
