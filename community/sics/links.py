"""The composer: puts a query's links in order, and decides which are worth promoting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from community.sics.constants import CONSTANTS
from community.sics.meaning import closeness
from community.sics.memory import count_votes, pair_of, unpair
from community.sics.peers import Peers
from community.sics.pool import Features, Pool, weigh
from community.sics.table import Array, best, distinct, maxima, places_in, totals
from community.sics.theory import Theory, covering_keys


@dataclass(frozen=True)
class RankedLink:
    link_id: int
    promoted: bool
    pinned: bool
    rule: tuple[int, int] | None  # Opened in so many of so many searches, if a rule decided
    searched_terms: set[str]  # Those of the query in the closest search that led to the link
    shared: bool
    named_opens: list[int]  # One for each of the members most worth naming


class Composer:
    """Every array here has one entry for each of the pool's links."""

    def __init__(self, pool: Pool, peers: Peers, theory: Theory, limit: int) -> None:
        self.pool, self.peers, self.theory, self.limit = pool, peers, theory, limit
        self.memory = pool.memory
        self._count_feedback()
        self._count_rule_votes()
        self.shortlisted = self._shortlist()
        self._meaning = self._meaning_features()
        self.relevance = pool.relevance(self._meaning["closest_cosine"])

    @cached_property
    def features(self) -> Features:
        return self.pool.features | self._meaning | self._social_features()

    def rank(self, *, promoted_only: bool = False) -> list[RankedLink]:
        pool = self.pool
        listed = self.shortlisted & ((self.relevance >= CONSTANTS.listed) | pool.pinned)
        sure = listed & ((self.relevance >= 1) | pool.pinned)
        if not (sure if promoted_only else listed).any():
            return []
        fitted = CONSTANTS.link_by_meaning if pool.has_meaning else CONSTANTS.link_by_words
        score = self._below_crowds(weigh(self.features, {**fitted, **CONSTANTS.link_feedback}))
        searches = self.memory.count_searches(pool.match.covering) if self._is_ruled() else 0
        confidence = self.rule_votes * bool(searches)
        ids = self.memory.links["id"][pool.links]
        order = np.lexsort([ids, -score, -confidence.round(6), self.unwanted, ~pool.pinned])
        order = order[listed[order]][: self.limit]
        promoted = self._promote(order, score)
        others = [] if promoted_only else [p for p in order.tolist() if p not in promoted]
        return [
            self._describe(place, place in promoted, searches if confidence[place] > 0 else 0)
            for place in promoted + others
        ]

    def _promote(self, order: Array, score: Array) -> list[int]:
        pinned = order[self.pool.pinned[order]]
        rest = order[~self.pool.pinned[order] & ~self.unwanted[order]][: CONSTANTS.promoted]
        if not (self.relevance[rest] >= 1).any():
            rest = rest[:0]
        rest = rest[self.relevance[rest] >= CONSTANTS.fair]
        if self.plain_votes[rest].sum() >= CONSTANTS.ruling_opens:
            # People have chosen between links for these very words, so go by their choice.
            votes = self.plain_votes[rest]
            rest = rest[votes >= votes.max() * np.array(CONSTANTS.vote_shares[: len(rest)])]
        elif len(rest):
            rest = rest[score[rest] >= score[rest[0]] - CONSTANTS.score_margin]
        return [*pinned.tolist(), *rest.tolist()][: CONSTANTS.promoted]

    def _count_feedback(self) -> None:
        """What became of these links when they were recommended for much the same words."""
        pool, shown, me = self.pool, self.memory.shown, self.peers.me
        wordings = pool.match.wordings
        rows = shown.find("wording", wordings[pool.words.coverage(wordings) >= CONSTANTS.same_need])
        rows = rows[shown["shared"][rows] | (shown["member"][rows] == me)]
        pooled, places = places_in(pool.links, shown["link"][rows])
        rows = rows[pooled]
        pairs, groups = np.unique(pair_of(places, shown["member"][rows]), return_inverse=True)
        places, members = unpair(pairs)
        # However often a member reacts to a link, they have one voice.
        accepted, rejected = (
            totals(groups, outcome, len(pairs)).clip(max=1) for outcome in self.peers.outcomes(rows)
        )
        verdicts = np.sign(totals(groups, shown["verdict"][rows], len(pairs)))
        self.accepted = totals(places, accepted, pool.size)
        self.rejected = totals(places, rejected, pool.size)
        self.verdicts = totals(places, verdicts * self.peers.influence(members), pool.size)
        against = totals(places, verdicts < 0, pool.size)
        voters = self.memory.links["voters"][pool.links]
        self.unwanted = against > voters
        self.unwanted[places[(members == me) & (verdicts < 0)]] = True

    def _count_rule_votes(self) -> None:
        """Count the opens for the whole query as they stand now, mined or not."""
        pool, opens = self.pool, self.memory.opens
        rows = pool.match.covered_opens
        pooled, places = places_in(pool.links, opens["link"][rows])
        pairs, votes = count_votes(opens["pair"][rows[pooled]], opens["at"][rows[pooled]])
        links, members = unpair(pairs)
        voted = pool.links.searchsorted(links)
        self.rule_opens = totals(places, None, pool.size)
        self.rule_members = totals(voted, None, pool.size)
        self.plain_votes = totals(voted, votes, pool.size)
        votes = totals(voted, votes * self.peers.influence(members), pool.size)
        votes = np.where(votes > 0, np.maximum(votes + self.verdicts, 0.01), 0)
        self.rule_votes = self._below_crowds(votes)

    def _below_crowds(self, values: Array) -> Array:
        """However keen one member is on a link, a crowd's choice for the same words is ahead."""
        ceiling = values[self.rule_members >= CONSTANTS.crowd].min(initial=np.inf) - 0.001
        return np.where(self.rule_members == 1, np.minimum(values, ceiling), values)

    def _is_ruled(self) -> bool:
        supported = (self.rule_opens >= CONSTANTS.ruling_opens) & (
            self.rule_members >= CONSTANTS.ruling_members
        )
        ids = self.memory.links["id"][self.pool.links[supported]].tolist()
        return bool(ids) and self.theory.has_link_rules(covering_keys(self.pool.match.terms), ids)

    def _shortlist(self) -> Array:
        """Only the likeliest links are worth reading all of their vectors."""
        pool = self.pool
        if not pool.has_meaning:
            return np.ones(pool.size, bool)
        rough = weigh(pool.features | {"cosine": pool.cosine}, CONSTANTS.link_at_a_glance)
        shortlisted = pool.pinned.copy()
        shortlisted[best(rough, max(self.limit, CONSTANTS.shortlist))] = True
        chosen = best(self.rule_votes, self.limit)
        shortlisted[chosen[self.rule_votes[chosen] > 0]] = True
        return shortlisted

    def _meaning_features(self) -> Features:
        pool = self.pool
        title, closest = pool.cosine.copy(), pool.cosine.copy()
        if reading := pool.request.reading:
            places = np.flatnonzero(self.shortlisted & pool.embedded)
            ids = self.memory.links["id"][pool.links[places]].tolist()
            if ids and (stored := self.theory.vectors(ids)):
                places = places[[id_ in stored for id_ in ids]]
                packed = [stored[id_] for id_ in ids if id_ in stored]
                title[places], closest[places] = closeness(reading.vector, packed)
        return {
            "cosine": pool.cosine,
            "title_cosine": title,
            "closest_cosine": closest,
        }

    def _social_features(self) -> Features:
        pool, peers = self.pool, self.peers
        members = self.memory.votes["member"][pool.votes]
        voters = self.memory.links["voters"][pool.links].clip(1)
        influence = maxima(pool.vote_places, peers.influence(members), pool.size)
        return {
            "likeness": np.log(influence.clip(1)),
            "trust": totals(pool.vote_places, peers.trust[members], pool.size) / voters,
            "rejection": -np.log1p(self.rejected / (1 + self.accepted)),
        }

    def _describe(self, place: int, promoted: bool, searches: int) -> RankedLink:
        pool, opens, votes = self.pool, self.memory.opens, self.memory.votes
        mentions = np.flatnonzero(pool.mention_places == place)
        mentions = mentions[pool.words.mention_open[pool.mentions[mentions]] >= 0]
        matching = pool.words.mention_open[pool.mentions[mentions]]
        masks = distinct(pool.match.exact[opens["wording"][matching]]).tolist()
        mask = max(masks, key=int.bit_count, default=0)
        rows = pool.votes[pool.vote_places == place]
        return RankedLink(
            link_id=int(self.memory.links["id"][pool.links[place]]),
            promoted=promoted,
            pinned=bool(pool.pinned[place]),
            rule=(int(self.rule_opens[place]), searches) if searches else None,
            searched_terms={t for bit, t in enumerate(pool.match.terms) if mask >> bit & 1},
            shared=bool(votes["shared"][rows].any()),
            named_opens=self._worth_naming(rows[votes["named_open"][rows] > 0]),
        )

    def _worth_naming(self, rows: Array) -> list[int]:
        """Colleagues before the searcher, the trusted first, then the latest."""
        votes = self.memory.votes
        members = votes["member"][rows]
        order = np.lexsort(
            [-votes["named_at"][rows], -self.peers.trust[members], members == self.peers.me]
        )
        named: list[int] = votes["named_open"][rows[order[: CONSTANTS.names_shown]]].tolist()
        return named
