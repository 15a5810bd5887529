"""The distinct queries, titles and notes of a community, as bags of words."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce

import numpy as np

from community.sics.constants import CONSTANTS
from community.sics.table import Array, Table, among, distinct
from pages.query import Filters
from pages.text.terms import STOP_WORDS, terms_of_word, words

EMPTY = 0
SHORTEST_START = 2


def sought(query: str) -> str:
    """A stored query without its operators."""
    return Filters.parse(query).words


def root_of(term: str) -> str:
    """What a term shares with its other forms. Digits tell things apart, as in `python3`."""
    return term[: CONSTANTS.root_length] if term.isalpha() else term


class Wordings:
    """Texts are known by their hash, and mean nothing once no observation refers to them."""

    def __init__(self) -> None:
        self.texts = Table(length=np.int16)
        self.postings = Table(word=np.int32, wording=np.int32)
        self.spellings: list[str] = []
        self.by_term: dict[str, list[int]] = defaultdict(list)
        self.by_root: dict[str, list[int]] = defaultdict(list)
        self.by_start: dict[str, list[int]] = defaultdict(list)
        self.word_of: dict[str, int] = {}
        self._lengths: list[int] = []
        self._wording_of: dict[int, int] = {}
        self.enter([""])

    def enter_queries(self, texts: Iterable[str]) -> list[int]:
        return self.enter(map(sought, texts))

    def enter(self, texts: Iterable[str]) -> list[int]:
        """The number of each text's wording, new ones included."""
        numbers, lengths, posted_words, posted_wordings = [], [], [], []
        for text in texts:
            folded = text.lower()
            number = self._wording_of.get(hash(folded))
            if number is None:
                number = self._wording_of[hash(folded)] = len(self._wording_of)
                found = [self._enter_word(word) for word in set(words(folded))]
                lengths.append(sum(self._lengths[word] for word in found) or len(found))
                posted_words += found
                posted_wordings += [number] * len(found)
            numbers.append(number)
        self.texts.append(len(lengths), length=lengths)
        self.postings.append(len(posted_words), word=posted_words, wording=posted_wordings)
        return numbers

    def having(self, any_of_words: list[int]) -> Array:
        return self.postings["wording"][self.postings.find("word", any_of_words)]

    def having_all(self, terms: Iterable[str]) -> Array:
        each = (distinct(self.having(self.by_term.get(term, []))) for term in terms)
        return reduce(lambda some, others: some[among(some, others)], each)

    def _enter_word(self, spelling: str) -> int:
        word = self.word_of.get(spelling)
        if word is None:
            word = self.word_of[spelling] = len(self.spellings)
            terms = set(terms_of_word(spelling))
            self.spellings.append(spelling)
            self._lengths.append(0 if spelling in STOP_WORDS else len(terms))
            self.by_start[spelling[:SHORTEST_START]].append(word)
            for term in terms:
                self.by_term[term].append(word)
                self.by_root[root_of(term)].append(word)
        return word
