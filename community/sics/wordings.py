"""The distinct queries, titles and notes of a community, as bags of words."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import compress

import numpy as np

from community.sics.constants import CONSTANTS
from community.sics.table import Array, Table, among, distinct
from pages.query import Filters
from pages.text.terms import STOP_WORDS, terms_of_word, words

EMPTY = 0
SHORTEST_START = 2


def sought(query: str) -> str:
    """A stored query without its operators."""
    is_plain = query.replace(" ", "").isalnum()  # As most are, and parsing takes far longer
    return " ".join(query.split()) if is_plain else Filters.parse(query).words


def root_of(term: str) -> str:
    """What a term shares with its other forms. Digits tell things apart, as in `python3`."""
    return term[: CONSTANTS.root_length] if term.isalpha() else term


class Wordings:
    """Texts are known by their hash, and mean nothing once no observation refers to them."""

    def __init__(self) -> None:
        self.texts = Table(hash=np.int64, length=np.int16)
        self.postings = Table(word=np.int32, wording=np.int32)
        self.spellings: list[str] = []
        self.by_term: dict[str, list[int]] = defaultdict(list)
        self.by_root: dict[str, list[int]] = defaultdict(list)
        self.by_start: dict[str, list[int]] = defaultdict(list)
        self.word_of: dict[str, int] = {}
        self._lengths: list[int] = []
        self.enter([""])

    def enter_queries(self, texts: Iterable[str]) -> Array:
        return self.enter(map(sought, texts))

    def enter(self, texts: Iterable[str]) -> Array:
        """The number of each text's wording, new ones included."""
        folded = [text.lower() for text in texts]
        hashes = np.array([hash(text) for text in folded], np.int64)
        known, rows = self.texts.look_up("hash", hashes)
        numbers = np.zeros(len(folded), np.intp)
        numbers[known] = rows
        if unknown := list(compress(folded, ~known)):
            new = {text: n for n, text in enumerate(dict.fromkeys(unknown), self.texts.size)}
            numbers[~known] = [new[text] for text in unknown]
            self._post(new)
        return numbers

    def _post(self, new: dict[str, int]) -> None:
        lengths, posted_words, posted_wordings = [], [], []
        for text, number in new.items():
            found = [self._enter_word(word) for word in set(words(text))]
            lengths.append(sum([self._lengths[word] for word in found]) or len(found))
            posted_words += found
            posted_wordings += [number] * len(found)
        self.texts.append(len(new), hash=list(map(hash, new)), length=lengths)
        self.postings.append(len(posted_words), word=posted_words, wording=posted_wordings)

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
