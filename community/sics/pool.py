"""The few hundred links that could answer a query, and how well each fits it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from community.sics.constants import CONSTANTS, Weights
from community.sics.matching import Match, WordScores, query_terms
from community.sics.meaning import Reading
from community.sics.memory import Memory
from community.sics.table import Array, among, best, distinct, maxima, places_in, totals
from pages.text.terms import terms

Features = dict[str, Array]


@dataclass(frozen=True)
class Request:
    member_id: int
    text: str
    reading: Reading | None
    now: float


def weigh(features: Mapping[str, Array], weights: Weights) -> Array:
    score: Array = np.sum([weight * features[name] for name, weight in weights.items()], axis=0)
    return score


def of_best(scores: Array) -> Array:
    share: Array = scores / scores.max(initial=1e-9)
    return share


def may_be_promoted(reading: Reading, cosine: float) -> bool:
    """Whether a link could be, though it has none of the query's words."""
    return bool(_relevance_by_meaning(reading, np.array(cosine), 0) >= CONSTANTS.fair)


def _relevance_by_meaning(reading: Reading, cosine: Array, coverage: Array | float) -> Array:
    share = CONSTANTS.cosine_share
    cosine = (cosine - reading.noise) / (1 - reading.noise)
    blend = share * cosine + (1 - share) * coverage - CONSTANTS.unrelated
    return blend / (CONSTANTS.sure_by_meaning - CONSTANTS.unrelated)


class Pool:
    """Every array here has one entry for each of `links`, which are sorted."""

    def __init__(self, memory: Memory, request: Request) -> None:
        self.memory, self.request = memory, request
        self.match = Match(memory, query_terms(request.text))
        self.words = WordScores(self.match)
        asked = set(terms(request.text))
        pinned = [
            link for link, pins in memory.pins.items() if any(pin and pin <= asked for pin in pins)
        ]
        self.links = self._gather(np.array(pinned, np.intp))
        self.size = len(self.links)
        self.pinned = among(self.links, pinned)
        self.features = self._word_features() | self._standing()
        self.embedded = memory.meanings.knows(self.links) & self.has_meaning
        self.cosine = self._cosine()
        # Who opened the links: rows of `memory.votes`, and the place of each one's link.
        self.votes = memory.votes.find("link", self.links)
        self.vote_places = self.links.searchsorted(memory.votes["link"][self.votes])

    @property
    def has_meaning(self) -> bool:
        return self.request.reading is not None

    def relevance(self, cosine: Array) -> Array:
        """How surely links are about the query, where 1 is just sure enough to promote one."""
        features = self.features
        relevance = features["closest_text"] * features["matched"] / CONSTANTS.sure_by_words
        if reading := self.request.reading:
            by_meaning = _relevance_by_meaning(reading, cosine, features["coverage"])
            if reading.noise:  # A model that half knows the language may not overrule the words.
                by_meaning = np.maximum(by_meaning, relevance)
            relevance = np.where(self.embedded, by_meaning, relevance)
        # Having every word is always enough, however long the text or strange the jargon.
        sure: Array = np.maximum(relevance, features["coverage"] > 0.99)
        return sure

    def _gather(self, pinned: Array) -> Array:
        memory, words = self.memory, self.words
        voters = memory.links["voters"][words.links]
        covered = np.bincount(memory.opens["link"][self.match.covered_opens])
        most_opened = np.flatnonzero(covered)
        sources = [
            pinned,
            words.links[best(words.bm25 * (1 + voters) ** 0.1, CONSTANTS.pool_by_words)],
            most_opened[best(covered[most_opened], CONSTANTS.shortlist)],
        ]
        if reading := self.request.reading:
            sources.append(memory.meanings.nearest(reading.vector))
        links = distinct(np.concatenate(sources))
        vouched = (memory.links["voters"][links] > 0) | among(links, list(memory.pins))
        usable: Array = links[memory.links["usable"][links] & vouched]
        return usable

    def _word_features(self) -> Features:
        words, size = self.words, self.size
        worded, columns = places_in(words.links, self.links)
        bm25, frequency = np.zeros(size), np.zeros((len(words.rarity), size))
        bm25[worded], frequency[:, worded] = words.bm25[columns], words.frequency[:, columns]

        place_of = np.full(self.memory.links.size, -1)
        place_of[self.links] = np.arange(size)
        self.mentions = np.flatnonzero(place_of[words.mention_link] >= 0)
        self.mention_places = places = place_of[words.mention_link[self.mentions]]
        # Popular links repeat their wordings, so work each one out once.
        wordings, repeats = np.unique(words.mention_wording[self.mentions], return_inverse=True)
        coverage = words.coverage(wordings)[repeats]
        similarity = words.similarity(wordings)[repeats]
        weight = words.mention_weight[self.mentions]
        titles = self.memory.links["title"][self.links]
        return {
            "bm25": of_best(bm25),
            "coverage": maxima(places, coverage, size),
            "title": words.similarity(titles),
            "matched": np.log1p(np.minimum(frequency, 1).sum(axis=0)),
            "rarest": (np.minimum(frequency, 1) * of_best(words.rarity)[:, None]).max(axis=0),
            "closest_text": maxima(places, similarity, size),
            "close_texts": np.log(of_best(totals(places, weight * similarity**3, size)) + 0.01),
        }

    def _standing(self) -> Features:
        """Popularity and recency in one: a link's votes, each fading with its age."""
        today = self.memory.faded(self.request.now, CONSTANTS.link_half_life)
        recent = self.memory.links["recent"][self.links] / today
        return {"standing": np.log(recent + CONSTANTS.least_standing)}

    def _cosine(self) -> Array:
        # A guess from the words, for the links that the worker has not reached yet.
        cosine = 0.2 + 0.7 * self.features["closest_text"]
        if reading := self.request.reading:
            known = self.embedded
            cosine[known] = self.memory.meanings.cosines(reading.vector, self.links[known])
        return cosine
