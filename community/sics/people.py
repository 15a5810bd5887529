"""Who to ask: the members whose named finds are about the query, above all lately."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from community.sics.constants import CONSTANTS
from community.sics.memory import NOBODY
from community.sics.peers import Peers
from community.sics.pool import Features, Pool, weigh
from community.sics.table import Array, among, maxima, totals
from community.sics.theory import Theory, covering_keys
from pages.text.terms import terms

# For each member who may be named, the terms of each phrase that they say they know about.
Expertise = Mapping[int, Sequence[frozenset[str]]]


@dataclass(frozen=True)
class RankedPerson:
    member_id: int
    promoted: bool
    known_terms: set[str]  # Those of the query in their confirmed expertise
    finds: int  # Their links that are surely about the query
    trusted: bool
    referrer_id: int | None


class Matchmaker:
    """Every array here has one entry for each member."""

    def __init__(self, pool: Pool, peers: Peers, theory: Theory, expertise: Expertise) -> None:
        self.pool, self.peers, self.theory, self.memory = pool, peers, theory, pool.memory
        members, votes = self.memory.members, self.memory.votes
        self.nameable = np.zeros(peers.size, bool)
        self.nameable[members.known(expertise)] = True
        self.nameable[peers.me] = False
        asked = set(terms(pool.request.text))
        self.known_terms = {
            members.row_of[member_id]: set().union(*known)
            for member_id, phrases in expertise.items()
            if phrases and (known := [phrase for phrase in phrases if phrase <= asked])
        }

        named = votes["named_open"][pool.votes] > 0
        self._finders, self._places = votes["member"][pool.votes[named]], pool.vote_places[named]
        relevance = pool.relevance(pool.cosine)[self._places]
        self.relevance = maxima(self._finders, relevance, peers.size)
        self.finds = totals(self._finders, relevance >= 1, peers.size)
        self.expertise = self._expertise()
        self.is_expert = self.expertise > 0
        self.listed = self.nameable & ((self.relevance >= CONSTANTS.related) | self.is_expert)

    def rank(self, limit: int, *, promoted_only: bool = False) -> list[RankedPerson]:
        sure = self.listed & ((self.finds > 0) | self.is_expert)
        if not sure.any() and (promoted_only or self.relevance.max() < CONSTANTS.listed):
            return []
        fitted = CONSTANTS.person_by_meaning if self.pool.has_meaning else CONSTANTS.person_by_words
        score = weigh(self.features, fitted)
        start = score[self.listed].max(initial=-np.inf) - CONSTANTS.expert_handicap
        score[self.is_expert] = score[self.is_expert].clip(min=start)
        referral, referrer = self.peers.referrals(self.nameable)
        feedback = {
            "expertise": self.expertise,
            "rule": self._rule_confidence(),
            "trust": self.peers.trust,
            "referral": referral,
        }
        score += weigh(feedback, CONSTANTS.person_feedback)
        ids = self.memory.members["id"]
        order = np.lexsort([ids, -score])
        promoted = order[sure[order]][: min(limit, CONSTANTS.promoted)]
        # Busier members with loosely related finds must not crowd out those with the very thing.
        room = 0 if promoted_only else limit - len(promoted)
        others = order[self.listed[order] & ~among(order, promoted)][:room]
        order = order[among(order, [*promoted, *others])]
        return [
            RankedPerson(
                member_id=int(ids[member]),
                promoted=member in promoted,
                known_terms=self.known_terms.get(member, set()),
                finds=int(self.finds[member]),
                trusted=bool(self.peers.trust[member] > 0),
                referrer_id=int(ids[by]) if (by := referrer[member]) != NOBODY else None,
            )
            for member in order.tolist()
        ]

    @cached_property
    def features(self) -> Features:
        pool, memory, size = self.pool, self.memory, self.peers.size
        fit = pool.features["bm25"] ** 2
        if pool.has_meaning:
            fit = np.exp(CONSTANTS.topic_sharpness * pool.cosine)
        topic = totals(self._finders, fit[self._places], size)
        volume, prior = memory.members["named"], CONSTANTS.topic_prior
        # As many finds as they would have if the community read of nothing else
        on_topic = topic / max(topic.sum(), 1e-9) * volume.sum()
        month, half_year = (
            memory.members[column] / memory.faded(pool.request.now, half_life)
            for column, half_life in [
                ("month", CONSTANTS.short_half_life),
                ("half_year", CONSTANTS.long_half_life),
            ]
        )
        return {
            "focus": np.log((on_topic + prior) / (volume + prior)),
            "month": np.log(month + 0.05),
            "half_year": np.log(half_year + 0.05),
        }

    def _expertise(self) -> Array:
        """The share of the query that each member says they know about, if it is enough."""
        expertise = np.zeros(self.peers.size)
        for member, known in self.known_terms.items():
            covered = self.pool.words.rarity @ [term in known for term in self.pool.match.terms]
            expertise[member] = covered * (covered >= CONSTANTS.expert_coverage)
        return expertise

    def _rule_confidence(self) -> Array:
        confidence, match = np.zeros(self.peers.size), self.pool.match
        if len(match.covered_opens) >= CONSTANTS.min_count:
            counts = self.theory.member_rules(covering_keys(match.terms))
            row_of = self.memory.members.row_of
            for member_id in counts.keys() & row_of.keys():
                confidence[row_of[member_id]] = counts[member_id] / len(match.covered_opens)
        return confidence.clip(max=1)
