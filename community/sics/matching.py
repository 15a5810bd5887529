"""Which observations and links have a query's words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from community.sics.constants import CONSTANTS
from community.sics.memory import Memory
from community.sics.table import Array, totals
from community.sics.wordings import root_of
from pages.text.terms import keywords


def query_terms(text: str) -> list[str]:
    return list(dict.fromkeys(keywords(text)))[: CONSTANTS.max_terms]


class Match:
    """For each wording, a bit for each of the terms that it has."""

    def __init__(self, memory: Memory, terms: Sequence[str]) -> None:
        self.memory = memory
        self.terms = terms
        wordings = memory.wordings
        self.exact = np.zeros(wordings.texts.size, np.uint32)
        self.loose = np.zeros(wordings.texts.size, np.uint32)  # Other forms of the terms too
        for place, term in enumerate(terms):
            same = wordings.by_term.get(term, [])
            having = wordings.having(same)
            self.exact[having] |= 1 << place
            self.loose[having] |= 1 << place
            if others := list(set(wordings.by_root.get(root_of(term), [])).difference(same)):
                self.loose[wordings.having(others)] |= 1 << place
        self.wordings = np.flatnonzero(self.loose != 0)

    @cached_property
    def covering(self) -> Array:
        """The wordings that have every term."""
        covering: Array = self.wordings[self.exact[self.wordings] == (1 << len(self.terms)) - 1]
        return covering

    @cached_property
    def covered_opens(self) -> Array:
        """Opens from the searches that had every term."""
        return self.memory.opens.find("wording", self.covering)

    def credit(self, place: int, wordings: Array) -> Array:
        """How fully each of the wordings has one term."""
        exact, loose = self.exact[wordings] >> place & 1, self.loose[wordings] >> place & 1
        credit: Array = CONSTANTS.root_credit * loose + (1 - CONSTANTS.root_credit) * exact
        return credit


class WordScores:
    """BM25 over the title, past queries and notes of every link that has one of the terms."""

    def __init__(self, match: Match) -> None:
        self.match = match
        memory = match.memory
        opens, titles = memory.opens, memory.titles
        by_title = titles.find("wording", match.wordings)
        by_query, by_note = (opens.find(column, match.wordings) for column in ("wording", "note"))
        by_open = np.concatenate([by_query, by_note])
        # A mention is one text of one link: the titles first, then the queries, then the notes.
        self.mention_open = np.concatenate([np.full(len(by_title), -1), by_open])
        self.mention_link = np.concatenate([titles["link"][by_title], opens["link"][by_open]])
        self.mention_weight = np.concatenate([np.ones(len(by_title)), opens["weight"][by_open]])
        self.mention_wording = np.concatenate(
            [titles["wording"][by_title], opens["wording"][by_query], opens["note"][by_note]]
        ).astype(np.intp)

        [self.links] = (np.bincount(self.mention_link) > 0).nonzero()
        place_of = np.zeros(memory.links.size, np.intp)
        place_of[self.links] = np.arange(len(self.links))
        places = place_of[self.mention_link]
        loose = match.loose[self.mention_wording]
        self.frequency = np.zeros((len(match.terms), len(self.links)))
        for term, row in enumerate(self.frequency):
            has = np.flatnonzero(loose & 1 << term != 0)
            credit = match.credit(term, self.mention_wording[has])
            row[:] = totals(places[has], credit * self.mention_weight[has], len(row))
        self._known = np.count_nonzero(memory.links["usable"]) + CONSTANTS.imagined_links
        self.rarity = self._rarity()
        self.bm25 = self._bm25() * memory.links["usable"][self.links]

    def coverage(self, wordings: Array) -> Array:
        """The share of the query that each wording has, with rare terms counting for more."""
        covered = np.zeros(len(wordings))
        for place, rarity in enumerate(self.rarity):
            covered += rarity * self.match.credit(place, wordings)
        return covered

    def similarity(self, wordings: Array) -> Array:
        """Coverage, lowered for a wording that is mostly about something else."""
        shared = np.bitwise_count(self.match.loose[wordings])
        length = self.match.memory.wordings.texts["length"][wordings]
        similarity: Array = self.coverage(wordings) * np.sqrt(
            shared / np.maximum(length, shared).clip(1)
        )
        return similarity

    def _rarity(self) -> Array:
        short = [len(t) <= CONSTANTS.short_word_length and t < "\u0e00" for t in self.match.terms]
        imagined = np.array(short) * CONSTANTS.short_word_share * CONSTANTS.imagined_links
        having = np.minimum(2 * self.frequency, 1).sum(axis=1) + imagined
        idf = np.log1p(np.maximum(self._known - having, 1) / (having + 1))
        rarity: Array = idf / idf.sum()
        return rarity

    def _bm25(self) -> Array:
        links = self.match.memory.links
        lengths = links["length"] + self.match.memory.wordings.texts["length"][links["title"]]
        usual = max(1, lengths @ links["usable"] / max(1, links["usable"].sum()))
        k1, b = CONSTANTS.bm25_k1, CONSTANTS.bm25_b
        damping = k1 * (1 - b + b * lengths[self.links] / usual)
        bm25: Array = self.rarity @ (self.frequency / (self.frequency + damping))
        return bm25
