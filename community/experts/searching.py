"""Searching a community's sites. The index proposes pages, and the database decides."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from django.db.models import Exists, OuterRef

from community.models import Community
from community.models.sites import Site, SitePage, shelf_of
from community.recommending.changes import batches
from pages import index
from pages.hits import Hit
from pages.query import Filters
from pages.text.snippets import excerpt, may_contain
from pages.text.terms import terms

MAX_STRONG = 3
STRONG_SHARE_IN_TITLE = 0.6
# With more titles than this about the query, it names a subject rather than a page.
MAX_RIVALS = 8
MAX_PAGES_CHECKED = 1000


@dataclass(frozen=True)
class SiteMatch:
    hit: Hit
    is_strong: bool  # It has every word, and is one of the few whose title has most of them.


def search_sites(
    community: Community, text: str, *, limit: int, offset: int = 0
) -> list[SiteMatch]:
    """Best first, with the strong ones before all others."""
    filters = Filters.parse(text)
    ranking = index.search(shelf_of(community.pk), filters)
    named = ranking.numbers[ranking.in_title >= STRONG_SHARE_IN_TITLE]
    strong = named[: 0 if ranking.is_partial or len(named) > MAX_RIVALS else MAX_STRONG]
    ids = np.concatenate([strong, ranking.numbers[~np.isin(ranking.numbers, strong)]])
    pages = _visible(community, ids[:MAX_PAGES_CHECKED].tolist(), filters, offset + limit)
    return [
        SiteMatch(
            Hit(page.address, page.title, excerpt(page.text, filters.words)), page.pk in strong
        )
        for page in islice(pages, offset, offset + limit)
    ]


def _visible(
    community: Community, ids: list[int], filters: Filters, wanted: int
) -> Iterator[SitePage]:
    # The index has applied the other filters.
    reads_text = filters.phrases or any(len(terms(wording)) > 1 for wording in filters.excluded)
    rows = (
        SitePage.objects.exclude(site__state=Site.State.REMOVED)
        .exclude(Exists(community.links.filter(key=OuterRef("key"), is_removed=True)))
        .only("url", "key", "title", "text")
    )
    seen = set()
    for batch in batches(ids, 50 if reads_text else max(wanted, 5)):
        found = rows.in_bulk(batch)
        for page in filter(None, map(found.get, batch)):
            if page.key not in seen and not (reads_text and _fails(page, filters)):
                seen.add(page.key)  # Sites may overlap.
                yield page


def _fails(page: SitePage, filters: Filters) -> bool:
    text = f"{page.title}\n{page.text}"
    return not (may_contain(text, filters.phrases) and filters.allows(page.address, text))
