"""Searching a community's sites. The index proposes pages, and the database decides."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.db.models import Exists, OuterRef, QuerySet

from community.models import Community, Link
from community.models.sites import Site, SitePage, shelf_of
from kith.bulk import batches
from kith.prepared import Prepared
from pages import index
from pages.hits import Hit
from pages.query import Filters
from pages.text.snippets import excerpt

MAX_STRONG = 3
MAX_MATCHES = 1000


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
    if not len(ranking.numbers):
        return []
    strong = ranking.named[:MAX_STRONG]
    pages = _visible(community, ranking.after(strong)[:MAX_MATCHES].tolist(), offset + limit)
    return [
        SiteMatch(
            Hit(page.address, page.title, excerpt(page.text, filters.words)), page.pk in strong
        )
        for page in islice(pages, offset, offset + limit)
    ]


def _visible(community: Community, ids: list[int], wanted: int) -> Iterator[SitePage]:
    seen = set()
    for batch in batches(ids, max(wanted, 5)):
        found = {page.pk: page for page in _unremoved(community.pk, batch)}
        for page in filter(None, map(found.get, batch)):
            if page.key not in seen:
                seen.add(page.key)  # Sites may overlap.
                yield page


@Prepared
def _unremoved(community_id: int, ids: list[int]) -> QuerySet[SitePage]:
    removed = Link.objects.filter(community=community_id, key=OuterRef("key"), is_removed=True)
    pages = SitePage.objects.filter(pk__in=ids).exclude(site__state=Site.State.REMOVED)
    return pages.exclude(Exists(removed)).only("url", "key", "title", "text")
