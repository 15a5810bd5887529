"""A scout's visit to the experts that resemble it. The visit changes nothing."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from community.experts.probes import OFFERED_CHARACTERS, Offer, Probe, most_alike
from community.models import Community
from community.models.sites import Site, SitePage, Vocabulary
from pages.clustering.corpus import Corpus
from pages.clustering.vectors import Vector
from pages.hits import MAX_SNIPPET_LENGTH, Hit
from pages.text.plain import one_line

EXPERTS_PER_SITE = 8


class _Candidate(NamedTuple):
    likeness: float
    similarity: float  # Its expert's likeness
    page_id: int
    key: str
    source: str


def consult(
    community: Community,
    probe: Probe,
    *,
    limit: int,
    skip_keys: Collection[str] = (),
    sites: QuerySet[Site] | None = None,
) -> list[Offer]:
    """The pages that are most like the probe, best first, from all the sites or from `sites`."""
    asked = (community.sites.all() if sites is None else sites).exclude(state=Site.State.REMOVED)
    removed = community.links.filter(is_removed=True).values_list("key", flat=True)
    unwanted = {*skip_keys, *removed}
    candidates = [found for site in asked for found in _candidates(site, probe)]
    chosen: list[_Candidate] = []
    for candidate in sorted(candidates, reverse=True):
        if candidate.key not in unwanted and len(chosen) < limit:
            unwanted.add(candidate.key)  # Sites may overlap.
            chosen.append(candidate)
    pages = SitePage.objects.defer("vector").in_bulk([candidate.page_id for candidate in chosen])
    return [
        Offer(
            Hit(page.address, page.title, one_line(page.text[:1000], MAX_SNIPPET_LENGTH)),
            page.text[:OFFERED_CHARACTERS],
            candidate.source,
            candidate.similarity,
        )
        for candidate in chosen
        if (page := pages.get(candidate.page_id))
    ]


def _candidates(site: Site, probe: Probe) -> Iterator[_Candidate]:
    experts = list(site.experts.values_list("pk", "centroid"))
    vocabulary = Vocabulary.objects.filter(site=site).first()
    if not (experts and vocabulary):
        return
    corpus = Corpus.from_bytes(vocabulary.corpus)
    alike = probe.likeness(corpus, [Vector.from_bytes(centroid) for _, centroid in experts])
    consulted = {experts[n][0]: float(alike[n]) for n in most_alike(alike, EXPERTS_PER_SITE)}
    known = SitePage.objects.filter(expert__in=consulted)
    pages = list(known.values_list("pk", "key", "expert", "vector"))
    likeness = probe.likeness(corpus, [Vector.from_bytes(vector) for *_, vector in pages])
    for place in most_alike(likeness):
        pk, key, expert, _ = pages[place]
        yield _Candidate(float(likeness[place]), consulted[expert], pk, key, site.name)
