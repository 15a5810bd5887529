"""Dividing a site into topics, each with its expert. Only a few pages are in memory at once."""

from collections.abc import Iterator

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from community.experts.probes import new_corpus
from community.models.sites import Site, SitePage, Vocabulary
from kith.bulk import batches
from pages.clustering.corpus import Corpus
from pages.clustering.groups import bisect
from pages.clustering.vectors import Floats, Vector

PAGES_IN_MEMORY = 250  # Also the most that one expert can know
SMALLEST_TO_DIVIDE = 12
DIVIDING_AFFINITY = 0.75
LEAST_SHARE = 0.05  # Of a large group, for its smaller half. Slivers would make it quadratic.

Ids = NDArray[np.int64]


def form_experts(site: Site) -> None:
    """Replace the site's experts. Scouts can go on consulting the old ones meanwhile."""
    rows = site.pages.order_by("url").values_list("pk", flat=True)
    ids = np.fromiter(rows.iterator(), np.int64)
    corpus = new_corpus()
    for batch in _vectors_in_batches(ids):
        for vector in batch:
            corpus.add(vector)
    Vocabulary.objects.update_or_create(site=site, defaults={"corpus": bytes(corpus)})
    for part in _parts(corpus, ids):
        vectors = _vectors(part)
        for topic in _topics(corpus.among(vectors), np.arange(len(part))):
            _appoint(site, corpus, part[topic], [vectors[place] for place in topic])
    with transaction.atomic():
        site.experts.filter(pages=None).delete()
        Site.objects.filter(pk=site.pk).update(ungrouped=0)


def _parts(corpus: Corpus, ids: Ids) -> Iterator[Ids]:
    """Cut a large group, where a sample of it comes apart, until each part fits in memory."""
    if len(ids) <= PAGES_IN_MEMORY:
        yield from [ids] if len(ids) else []
        return
    sample = _vectors(ids[np.linspace(0, len(ids) - 1, PAGES_IN_MEMORY, dtype=int)])
    in_second = np.zeros(len(ids), bool)
    if halves := bisect(corpus.among(sample)):
        centroids = [
            corpus.centroid([sample[place] for place in np.flatnonzero(side)])
            for side in (~halves.in_second, halves.in_second)
        ]
        cosines = [corpus.cosines(batch, centroids) for batch in _vectors_in_batches(ids)]
        in_second = np.concatenate(cosines).argmax(axis=1) == 1
    if not LEAST_SHARE < in_second.mean() < 1 - LEAST_SHARE:
        in_second = np.arange(len(ids)) >= len(ids) // 2  # By address, for want of better
    yield from _parts(corpus, ids[~in_second])
    yield from _parts(corpus, ids[in_second])


def _topics(cosines: Floats, places: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    halves = bisect(cosines[np.ix_(places, places)]) if len(places) >= SMALLEST_TO_DIVIDE else None
    if halves and halves.affinity < DIVIDING_AFFINITY:
        yield from _topics(cosines, places[~halves.in_second])
        yield from _topics(cosines, places[halves.in_second])
    else:
        yield places


def _appoint(site: Site, corpus: Corpus, ids: Ids, vectors: list[Vector]) -> None:
    centroid = corpus.centroid(vectors)
    typical = int(ids[corpus.cosines(vectors, [centroid]).argmax()])
    label = SitePage.objects.values_list("title", flat=True).get(pk=typical)
    with transaction.atomic():
        expert = site.experts.create(label=label, size=len(ids), centroid=bytes(centroid))
        SitePage.objects.filter(pk__in=ids.tolist()).update(expert=expert)


def _vectors_in_batches(ids: Ids) -> Iterator[list[Vector]]:
    return (_vectors(np.array(batch)) for batch in batches(ids, PAGES_IN_MEMORY))


def _vectors(ids: Ids) -> list[Vector]:
    stored = dict(SitePage.objects.filter(pk__in=ids.tolist()).values_list("pk", "vector"))
    return [Vector.from_bytes(stored[pk]) for pk in ids.tolist()]
