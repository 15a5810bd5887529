"""Searching a member's own pages. The index proposes them, and the database decides."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice

import numpy as np
from django.db.models import F, QuerySet

from community.models import Member
from pages import index
from pages.addresses import parse_address
from pages.hits import Hit
from pages.query import Filters
from pages.text.snippets import excerpt, may_contain
from pages.text.terms import UNSPACED_RUN, fold, terms, words
from profiles.finding.corrections import correct
from profiles.finding.shelf import Shelved, load, shelf_of
from profiles.models import Page, Visit

MAX_MATCHES = 10_000  # How deep anyone may page
MAX_STRONG = 2
# With more titles than this about the query, it names a subject rather than a page.
MAX_RIVALS = 8
STRONG_SHARE_IN_TITLE = 0.6
LITTLE = 3
MAX_PAGES_CHECKED = 2000
MAX_TITLES_CHECKED = 300


@dataclass(frozen=True)
class Match:
    page_id: int
    hit: Hit
    visited_at: datetime | None
    is_strong: bool = False


@dataclass(frozen=True)
class Found:
    """One page of matches, best first. Strong ones come before all others."""

    member: Member = field(repr=False)
    text: str = field(repr=False)
    matches: list[Match]
    has_more: bool
    total: int | None  # Unknown if it would take checking more pages for a phrase.
    is_partial: bool  # No page has all the words, so these have some.

    @cached_property
    def correction(self) -> str | None:
        """The query respelled with words from the member's pages. Worked out only when read."""
        is_little = self.is_partial or (self.total is not None and self.total < LITTLE)
        return correct(self.member, self.text) if is_little else None


def find(
    member: Member,
    text: str,
    *,
    limit: int,
    offset: int = 0,
    since: datetime | None = None,
    among: QuerySet[Page] | None = None,
) -> Found:
    filters = Filters.parse(text)
    ranking = index.search(shelf_of(member.pk), filters)
    strong = _strong(member, text, ranking)
    ids = np.concatenate([strong, ranking.numbers[~np.isin(ranking.numbers, strong)]])
    if since:
        among = (member.pages.all() if among is None else among).filter(visited_at__gte=since)
    if among is not None and len(ids):
        ids = ids[np.isin(ids, np.fromiter(among.values_list("pk", flat=True), np.int64))]

    if filters.phrases or any(len(terms(unwanted)) > 1 for unwanted in filters.excluded):
        allowed = _checked(member, ids[:MAX_PAGES_CHECKED].tolist(), filters)
        first = list(islice(allowed, offset + limit + 1))
        has_more = len(first) > offset + limit
        shown = first[offset : offset + limit]
        total = None if has_more or len(ids) > MAX_PAGES_CHECKED else len(first)
    else:
        shown = load(member.pk, ids[offset : offset + limit].tolist())
        has_more, total = len(ids) > offset + limit, len(ids)

    matches = [
        Match(
            page.number,
            Hit(parse_address(page.url), page.title, excerpt(page.text, filters.words)),
            page.visited_at,
            is_strong=page.number in strong,
        )
        for page in shown
    ]
    is_partial = ranking.is_partial and bool(len(ranking.numbers))
    return Found(member, text, matches, has_more, total, is_partial)


def suggest_pages(member: Member, prefix: str, limit: int) -> list[Hit]:
    """Pages whose titles have a word beginning with each one typed, last opened first."""
    typed = [fold(word) for word in words(prefix)]
    if any(map(UNSPACED_RUN.match, typed)):
        ranking = index.search(shelf_of(member.pk), Filters.parse(" ".join(typed)))
        ids = ranking.numbers[ranking.in_title > 0]
    else:
        ids = index.complete(shelf_of(member.pk), typed)
    if not len(ids):
        return []
    rows = Page.objects.filter(pk__in=ids[:MAX_TITLES_CHECKED].tolist())
    latest_first = rows.order_by(F("visited_at").desc(nulls_last=True), "-pk")
    fitting = (
        Hit.clean(url, title)
        for owner, url, title in latest_first.values_list("member", "url", "title")
        if owner == member.pk and _begins_words_of(typed, fold(title))
    )
    return list(islice(fitting, limit))


def _begins_words_of(typed: list[str], title: str) -> bool:
    spaced = f" {' '.join(words(title))}"
    return all((word if UNSPACED_RUN.match(word) else f" {word}") in spaced for word in typed)


def _strong(member: Member, text: str, ranking: index.Ranking) -> index.Numbers:
    """What the member opened from this very query, then the few pages that it all but names."""
    visits = Visit.objects.filter(search__member=member, search__text__iexact=text.strip())
    opened = list(visits.order_by("-at").values_list("page", flat=True)[: 5 * MAX_STRONG])
    named = ranking.numbers[ranking.in_title >= STRONG_SHARE_IN_TITLE]
    if not ranking.is_partial and len(named) <= MAX_RIVALS:
        opened += named.tolist()
    return np.array(list(dict.fromkeys(opened))[:MAX_STRONG], np.int64)


def _checked(member: Member, ids: list[int], filters: Filters) -> Iterator[Shelved]:
    for start in range(0, len(ids), 50):
        for page in load(member.pk, ids[start : start + 50]):
            text = f"{page.title}\n{page.text}"
            if may_contain(text, filters.phrases) and filters.allows(parse_address(page.url), text):
                yield page
