"""Hosts, as they are at this moment: made of the trades that may be seen, and of nothing else."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from community.experts.probes import new_corpus
from community.models import Open
from community.models.rendezvous import Trade
from community.overview import announceable
from pages.clustering.groups import affinities
from pages.clustering.vectors import Vector

JOINING_COSINE = 0.15
TWIN_AFFINITY = 0.77
MAX_HOSTS = 200  # Beyond this, a link joins the nearest host however far that is.


def tradable(opens: QuerySet[Open]) -> QuerySet[Open]:
    """Privacy rules 2 to 4: the contributions that may reach the rendezvous."""
    return announceable(opens).filter(link__is_removed=False, link__is_gone=False)


def visible_trades(community_id: int) -> QuerySet[Trade]:
    warrant = tradable(Open.objects.filter(pk=OuterRef("warrant")))
    return Trade.objects.filter(Exists(warrant), community=community_id)


@dataclass(frozen=True, slots=True)
class Held:
    trade_id: int
    key: str
    vector: Vector


class Gathering:
    """The hosts of some trades, by number."""

    def __init__(self, trades: QuerySet[Trade]) -> None:
        self.corpus = new_corpus()
        self.holdings: dict[int, list[Held]] = defaultdict(list)
        for pk, key, host, stored in trades.values_list("pk", "link__key", "host", "vector"):
            held = Held(pk, key, Vector.from_bytes(stored))
            self.holdings[host].append(held)
            self.corpus.add(held.vector)
        self.centroids = {host: self._centroid(host) for host in self.holdings}

    def place(self, newcomers: Iterable[int]) -> None:
        """Let each of these hosts, which have one link, join another if any is near enough."""
        waiting = {host: self.centroids.pop(host) for host in newcomers if host in self.centroids}
        for host, vector in waiting.items():
            others = list(self.centroids)
            cosines = self.corpus.cosines([vector], list(self.centroids.values()))[0]
            self.centroids[host] = vector
            if others and (cosines.max() >= JOINING_COSINE or len(others) >= MAX_HOSTS):
                self._merge(others[cosines.argmax()], host)

    def merge_twins(self) -> None:
        while len(self.centroids) > 1:
            hosts, centroids = list(self.centroids), list(self.centroids.values())
            alike = np.triu(affinities(self.corpus, centroids, centroids), 1)
            if alike.max() < TWIN_AFFINITY:
                return
            first, second = np.unravel_index(alike.argmax(), alike.shape)
            self._merge(hosts[first], hosts[second])

    def _merge(self, host: int, twin: int) -> None:
        self.holdings[host] += self.holdings.pop(twin)
        del self.centroids[twin]
        self.centroids[host] = self._centroid(host)

    def _centroid(self, host: int) -> Vector:
        vectors = [held.vector for held in self.holdings[host]]
        return self.corpus.centroid(vectors) if len(vectors) > 1 else vectors[0]
