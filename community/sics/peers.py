"""How a searcher relates to each colleague: likeness, trust, and referrals over trust."""

from functools import cached_property

import numpy as np

from community.sics.constants import CONSTANTS
from community.sics.memory import NOBODY, Memory, pair_of
from community.sics.table import Array, among, best, distinct, totals


class Peers:
    """Every array here has one entry for each member."""

    def __init__(self, memory: Memory, member_id: int, now: float) -> None:
        self.memory, self.now = memory, now
        [self.me] = memory.members.enter([member_id]).tolist()
        self.size = memory.members.size

    def influence(self, members: Array) -> Array:
        """What the votes of these members weigh for this searcher: 1 for a stranger."""
        return self._influence[members] if len(members) else np.zeros(0)

    @cached_property
    def _influence(self) -> Array:
        memory, votes = self.memory, self.memory.votes
        mine = votes["link"][votes.find("member", [self.me])]
        voters = memory.links["voters"][mine]
        if voters.sum() > CONSTANTS.likeness_rows:
            # A link that few opened says the most about them, and is the cheapest to look up.
            rarest = (voters.astype(np.int64) << 40 | memory.links["id"][mine]).argsort()
            kept = np.sort(rarest[voters[rarest].cumsum() <= CONSTANTS.likeness_rows])
            mine, voters = mine[kept], voters[kept]
        telling = np.zeros(memory.links.size)
        telling[mine] = np.log((np.count_nonzero(memory.members["links"]) + 1) / voters)
        rows = votes.find("link", mine)
        overlap = totals(votes["member"][rows], telling[votes["link"][rows]], self.size)
        likeness = overlap / np.sqrt(memory.members["links"][: self.size].clip(1))
        likeness[self.me] = 0
        likeness /= likeness.max(initial=1e-9)
        likeness[self.me] = 1
        influence: Array = 1 + CONSTANTS.likeness_weight * likeness**2
        return influence

    def outcomes(self, rows: Array) -> tuple[Array, Array]:
        """How far each of these recommendations was accepted, and how far rejected."""
        shown = self.memory.shown
        verdict, opened, at = shown["verdict"][rows], shown["opened"][rows], shown["at"][rows]
        moved_on = at < self.now - CONSTANTS.time_to_decide
        moved_on |= (shown["member"][rows] == self.me) & (at < self._last_search)
        passed_over = moved_on & ~opened & (verdict == 0)
        counts = at > self.now - CONSTANTS.feedback_days
        accepted = (verdict > 0) | (opened & (verdict == 0) & counts)
        return accepted, (verdict < 0) + CONSTANTS.passing_over * (passed_over & counts)

    @cached_property
    def trust(self) -> Array:
        """Above 0 for those whose finds the searcher opens, and below for those they reject."""
        return self._trust(self.memory.shown.find("member", [self.me]), self.me)

    def referrals(self, nameable: Array) -> tuple[Array, Array]:
        """How strongly the searcher's trusted colleagues trust each member, and who does most.

        Only what those colleagues opened under their names counts.
        """
        strength, referrer = np.zeros(self.size), np.full(self.size, NOBODY)
        shown, opens = self.memory.shown, self.memory.opens
        trust = self.trust * nameable
        for colleague in best(trust, CONSTANTS.referrers):
            if trust[colleague] <= 0:
                continue
            rows = shown.find("member", [colleague])
            rows = rows[shown["shared"][rows] & shown["opened"][rows]]
            theirs = opens.find("search", distinct(shown["search"][rows]))
            theirs = theirs[opens["named"][theirs]]
            by_name = pair_of(opens["search"][theirs], opens["link"][theirs])
            rows = rows[among(pair_of(shown["search"][rows], shown["link"][rows]), by_name)]
            passed_on = np.minimum(trust[colleague], self._trust(rows, colleague))
            referrer[passed_on > strength] = colleague
            strength = np.maximum(strength, passed_on)
        return strength, referrer

    def _trust(self, rows: Array, truster: int) -> Array:
        providers = self.memory.shown["providers"][rows].ravel()
        accepted, rejected = (
            totals(providers, outcome.repeat(CONSTANTS.names_shown), self.size)
            for outcome in self.outcomes(rows)
        )
        trust: Array = np.tanh(np.log((1 + accepted) / (1 + rejected)))
        trust[[NOBODY, truster]] = 0
        return trust

    @cached_property
    def _last_search(self) -> float:
        searches = self.memory.searches
        return float(searches["at"][searches.find("member", [self.me])].max(initial=0))
