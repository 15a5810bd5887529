"""Searching a member's own pages. The index proposes them, and the database decides."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Upper

from community.models import Member
from kith.bulk import listed
from kith.prepared import Prepared
from pages import index
from pages.addresses import parse_address
from pages.hits import Hit
from pages.query import Filters
from pages.text.snippets import excerpt
from pages.text.terms import UNSPACED_RUN, fold, words
from profiles.finding.corrections import correct
from profiles.finding.shelf import Shelved, load, shelf_of
from profiles.models import Page, Visit

MAX_MATCHES = 10_000  # How deep anyone may page
MAX_STRONG = 2
LITTLE = 3
FEW = 5000  # Matches that are quicker to look up than to list all the pages that pass a filter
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
    total: int
    is_partial: bool  # No page has all the words, so these have some.

    @cached_property
    def correction(self) -> str | None:
        """The query respelled with words from the member's pages. Worked out only when read."""
        is_little = self.is_partial or self.total < LITTLE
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
    strong = _strong(member, text, ranking.named)
    ids = ranking.after(np.array(strong, np.int64))
    if since:
        among = (member.pages.all() if among is None else among).filter(visited_at__gte=since)
    if among is not None and len(ids):
        if len(ids) <= FEW:
            among = among.filter(pk__in=listed(ids.tolist()))
        ids = ids[np.isin(ids, np.fromiter(among.values_list("pk", flat=True), np.int64))]
    shown = load(member.pk, ids[offset : offset + limit].tolist())
    matches = [_match(page, filters, is_strong=page.number in strong) for page in shown]
    return Found(member, text, matches, len(ids) > offset + limit, len(ids), ranking.is_partial)


def find_strong(member: Member, text: str, since: datetime | None = None) -> list[Match]:
    """The strong matches of `find`, for much less work when there are none."""
    filters = Filters.parse(text)
    strong = _strong(member, text, index.named(shelf_of(member.pk), filters))
    return [
        _match(page, filters, is_strong=True)
        for page in load(member.pk, strong)
        if not since or (page.visited_at and page.visited_at >= since)
    ]


def suggest_pages(member: Member, prefix: str, limit: int) -> list[Hit]:
    """Pages whose titles have a word beginning with each one typed, last opened first."""
    typed = [fold(word) for word in words(prefix)]
    if any(map(UNSPACED_RUN.match, typed)):
        ids = index.search(shelf_of(member.pk), Filters.parse(" ".join(typed))).numbers
    else:
        ids = index.complete(shelf_of(member.pk), typed)
    if not len(ids):
        return []
    fitting = (
        Hit.clean(url, title)
        for owner, url, title in _latest_of(ids[:MAX_TITLES_CHECKED].tolist())
        if owner == member.pk and _begins_words_of(typed, fold(title))
    )
    return list(islice(fitting, limit))


def _match(page: Shelved, filters: Filters, *, is_strong: bool) -> Match:
    hit = Hit(parse_address(page.url), page.title, excerpt(page.text, filters.words))
    return Match(page.number, hit, page.visited_at, is_strong)


def _begins_words_of(typed: list[str], title: str) -> bool:
    spaced = f" {' '.join(words(title))}"
    return all((word if UNSPACED_RUN.match(word) else f" {word}") in spaced for word in typed)


def _strong(member: Member, text: str, named: index.Numbers) -> list[int]:
    """What the member opened from this very query, then the few pages that it all but names."""
    opened = [page_id for (page_id,) in _opened_from(member.pk, text.strip())]
    return list(dict.fromkeys(opened + named.tolist()))[:MAX_STRONG]


@Prepared
def _opened_from(member_id: int, text: str) -> QuerySet[Visit, Any]:
    visits = Visit.objects.alias(wording=Upper("search__text"))
    same = visits.filter(search__member=member_id, wording=Upper(text))
    return same.order_by("-at").values_list("page")[: 5 * MAX_STRONG]


@Prepared
def _latest_of(page_ids: list[int]) -> QuerySet[Page, Any]:
    return Page.objects.filter(pk__in=page_ids).latest_first().values_list("member", "url", "title")
