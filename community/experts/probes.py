"""What a scout brings to an expert or a host, and what it takes home."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pages.clustering.corpus import Corpus
from pages.clustering.vectors import BUCKETS, Floats, Vector, bucket_of
from pages.hits import Hit

OFFERED_CHARACTERS = 5000
# Below this cosine, a probe and an agent or page share no more than a stray word.
LEAST_LIKENESS = 0.08


@dataclass(frozen=True)
class Probe:
    """An interest's strongest terms. They come from a member's history, so none is ever stored."""

    weights: Mapping[str, float] = field(repr=False)

    def likeness(self, corpus: Corpus, vectors: Sequence[Vector]) -> Floats:
        """The cosine to each of these pages or groups, from 0 to 1."""
        weights = np.zeros(BUCKETS)
        for term, weight in self.weights.items():
            weights[bucket_of(term)] += max(weight, 0)
        buckets = np.flatnonzero(weights)
        if not len(buckets):
            return np.zeros(len(vectors))
        # The member's own sense of what is rare is in the weights, so the corpus's is undone.
        plain = weights[buckets] / weights.max() / corpus.rarity[buckets]
        no_meaning = np.zeros(0, np.float16)
        probe = Vector(buckets.astype(np.uint16), plain.astype(np.float16), no_meaning, 1, 1, 0)
        return corpus.cosines([probe], vectors).ravel().clip(0, 1)


@dataclass(frozen=True)
class Offer:
    hit: Hit
    text: str  # Enough of the page to score it without fetching
    source: str  # The name of a site, a community or a paired server
    similarity: float  # Of the probe and the agent that made the offer, from 0 to 1


def new_corpus() -> Corpus:
    """One that gives every term some weight.

    Otherwise a probe on a subject that is unknown here would be judged by its few common words.
    """
    return Corpus(size=2, frequencies=np.full(BUCKETS, 2, np.int32))


def most_alike(likeness: Floats, limit: int | None = None) -> list[int]:
    """The positions of those that are alike at all, best first."""
    order = np.argsort(-likeness, kind="stable")[:limit]
    return [int(position) for position in order if likeness[position] >= LEAST_LIKENESS]
