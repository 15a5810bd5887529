"""What is kept of a page, or of a group of pages, in order to compare it with others."""

import struct
import zlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pages.clustering.constants import CONSTANTS
from pages.text.terms import keywords, terms

# Terms are hashed, so that a collection's statistics have one size however much is in it.
BUCKETS = 2**16

Floats = NDArray[np.floating[Any]]

NO_MEANING: Floats = np.zeros(0, np.float32)

# A collection soon shows which words are common, in any language. Its first few pages cannot.
_EVERYDAY_TERMS = frozenset(
    terms(
        """about above after again all also always am another any because been before being below
        between both but could did down during each either else even ever every few first get go
        good had has have he her here him his however into its just know least less like long made
        make many may me might more most much must need never new no nor not now off often once one
        only other our out over own people same see she should since so some still such take than
        their them then these they thing think those though through time too two under until up us
        use very want way we well were whether within without would yet"""
    )
)

_HEADER = struct.Struct("<IIff")


def bucket_of(term: str) -> int:
    return zlib.crc32(term.encode()) % BUCKETS


@dataclass(frozen=True, eq=False, slots=True)
class Vector:
    """The mean of `count` pages, each of unit length, in two parts: words and meaning.

    The parts give directions only, and a `Corpus` weighs them when it compares, so a stored
    vector stays good while the collection grows around it.
    """

    buckets: NDArray[np.uint16]
    weights: NDArray[np.float16]
    meaning: NDArray[np.float16]  # From the sentence model, or empty
    count: int
    words_length: float
    meaning_length: float

    @classmethod
    def of_page(cls, title: str, text: str, meaning: Floats = NO_MEANING) -> "Vector":
        found = keywords(title) * CONSTANTS.title_weight
        found += keywords(text[: CONSTANTS.characters_read])
        counts: Counter[int] = Counter()
        for term, count in Counter(found).items():
            if not term.isdigit() and term not in _EVERYDAY_TERMS:
                counts[bucket_of(term)] += count
        kept = dict(counts.most_common(CONSTANTS.terms_per_page))
        share = CONSTANTS.meaning_share if meaning.size else 0
        return cls(
            np.array(list(kept), np.uint16),
            (1 + np.log(list(kept.values()))).astype(np.float16),
            meaning.astype(np.float16),
            count=1,
            words_length=(1 - share) ** 0.5,
            meaning_length=share**0.5,
        )

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Vector":
        size, count, words_length, meaning_length = _HEADER.unpack_from(data)
        numbers = np.frombuffer(data, "<f2", offset=_HEADER.size)
        buckets, weights, meaning = numbers[:size], numbers[size : 2 * size], numbers[2 * size :]
        return cls(buckets.view("<u2"), weights, meaning, count, words_length, meaning_length)

    def __bytes__(self) -> bytes:
        header = _HEADER.pack(len(self.buckets), self.count, self.words_length, self.meaning_length)
        parts = self.buckets.astype("<u2"), self.weights.astype("<f2"), self.meaning.astype("<f2")
        return header + b"".join(part.tobytes() for part in parts)

    @property
    def length(self) -> float:
        return float((self.words_length**2 + self.meaning_length**2) ** 0.5)

    @property
    def cohesion(self) -> float:
        """The mean cosine between two different pages of the group."""
        return (self.count * self.length**2 - 1) / (self.count - 1) if self.count > 1 else 1.0
