"""Comparing and averaging vectors, in the light of the collection that they belong to."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pages.clustering.constants import CONSTANTS
from pages.clustering.vectors import BUCKETS, Floats, Vector

_HEADER = struct.Struct("<II")
_TINY = 1e-9


class _Entries(NamedTuple):
    """A sparse matrix of word weights."""

    rows: NDArray[np.intp]
    buckets: NDArray[np.intp]
    values: Floats

    def dense(self, height: int, columns: NDArray[np.intp]) -> Floats:
        position = np.full(BUCKETS, len(columns), np.int32)  # The rest go to a spare column.
        position[columns] = np.arange(len(columns))
        matrix = np.zeros((height, len(columns) + 1), np.float32)
        matrix[self.rows, position[self.buckets]] = self.values
        return matrix[:, :-1]


@dataclass
class Corpus:
    """What is usual in a collection of pages. Rare words, and unusual meanings, count most."""

    size: int = 0
    frequencies: NDArray[np.int32] = field(default_factory=lambda: np.zeros(BUCKETS, np.int32))
    meanings: int = 0
    # Sums of half-precision numbers are exact in these, so removing a page leaves no residue.
    meaning_sum: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    _rarity: Floats | None = None

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Corpus":
        if not data:
            return cls()
        size, meanings = _HEADER.unpack_from(data)
        frequencies = np.frombuffer(data, "<i4", BUCKETS, _HEADER.size)
        meaning_sum = np.frombuffer(data, "<f8", offset=_HEADER.size + frequencies.nbytes)
        return cls(size, frequencies.copy(), meanings, meaning_sum.copy())

    def __bytes__(self) -> bytes:
        parts = self.frequencies.astype("<i4"), self.meaning_sum.astype("<f8")
        return _HEADER.pack(self.size, self.meanings) + b"".join(part.tobytes() for part in parts)

    def add(self, page: Vector) -> None:
        if not self.meanings:
            self.meaning_sum = np.zeros(page.meaning.size)
        self._count(page, 1)

    def remove(self, page: Vector) -> None:
        self._count(page, -1)

    def similarities(self, these: Sequence[Vector], those: Sequence[Vector]) -> Floats:
        """For each pair of groups, the mean cosine between their pages."""
        if not these or not those:
            return np.zeros((len(these), len(those)), np.float32)
        left, right = self._words(these), self._words(those)
        in_left = np.zeros(BUCKETS, bool)
        in_left[left.buckets] = True
        in_both = np.zeros(BUCKETS, bool)
        in_both[right.buckets] = in_left[right.buckets]
        shared = np.flatnonzero(in_both)
        by_words = left.dense(len(these), shared) @ right.dense(len(those), shared).T
        return by_words + self._meanings(these) @ self._meanings(those).T

    def cosines(self, pages: Sequence[Vector], centroids: Sequence[Vector]) -> Floats:
        lengths = np.array([centroid.length for centroid in centroids], np.float32)
        return self.similarities(pages, centroids) / np.maximum(lengths, _TINY)

    def among(self, pages: Sequence[Vector]) -> Floats:
        """The cosine of every pair. It is quadratic, so give it a sample of a large group."""
        entries, meanings = self._words(pages), self._meanings(pages)
        words = entries.dense(len(pages), np.flatnonzero(np.bincount(entries.buckets) > 1))
        cosines = words @ words.T + meanings @ meanings.T
        np.fill_diagonal(cosines, 1)
        return cosines

    def centroid(self, vectors: Sequence[Vector]) -> Vector:
        """The mean of pages, or of groups by their sizes."""
        counts = np.array([vector.count for vector in vectors])
        shares = counts / counts.sum()
        entries = self._words(vectors)
        words = np.bincount(entries.buckets, entries.values * shares[entries.rows])
        kept = np.flatnonzero(words > 0)
        if len(kept) > CONSTANTS.terms_per_centroid:
            most = CONSTANTS.terms_per_centroid
            kept = kept[np.argpartition(-words[kept], most)[:most]]
        direction = shares @ self._meanings(vectors)
        meaning_length = float(np.linalg.norm(direction))
        return Vector(
            kept.astype(np.uint16),
            (words[kept] / self.rarity[kept]).astype(np.float16),
            (self._usual_meaning + direction if meaning_length else direction[:0]).astype(
                np.float16
            ),
            count=int(counts.sum()),
            words_length=float(np.linalg.norm(words)),
            meaning_length=meaning_length,
        )

    def strengths(self, vector: Vector) -> Floats:
        """How much each bucket of terms counts in `vector`."""
        entries = self._words([vector])
        strengths = np.zeros(BUCKETS, np.float32)
        strengths[entries.buckets] = entries.values
        return strengths

    @property
    def rarity(self) -> Floats:
        """Each bucket's inverse document frequency."""
        if self._rarity is None:
            pages = np.float32(1 + self.size + CONSTANTS.imaginary_pages)
            self._rarity = np.log(pages / (1 + self.frequencies).astype(np.float32))
            lone = np.float32(CONSTANTS.lone_term_weight)
            self._rarity *= lone + (1 - lone) * (self.frequencies > 1)
        return self._rarity

    @property
    def _usual_meaning(self) -> Floats:
        return (self.meaning_sum / (self.meanings + CONSTANTS.imaginary_pages)).astype(np.float32)

    def _count(self, page: Vector, change: int) -> None:
        self.size += change
        self.frequencies[page.buckets] += change
        self._rarity = None
        if self._can_use_meaning(page):
            self.meanings += change
            self.meaning_sum += change * page.meaning

    def _can_use_meaning(self, vector: Vector) -> bool:
        return vector.meaning.size == self.meaning_sum.size > 0  # The model may have been swapped.

    def _words(self, vectors: Sequence[Vector]) -> _Entries:
        rows = np.repeat(np.arange(len(vectors)), [len(vector.buckets) for vector in vectors])
        buckets = np.concatenate([vector.buckets for vector in vectors], dtype=np.intp)
        values = np.concatenate([vector.weights for vector in vectors], dtype=np.float32)
        values *= self.rarity[buckets]
        norms = np.sqrt(np.bincount(rows, values**2, len(vectors)))
        scales = [vector.words_length for vector in vectors] / np.maximum(norms, _TINY)
        return _Entries(rows, buckets, values * scales.astype(np.float32)[rows])

    def _meanings(self, vectors: Sequence[Vector]) -> Floats:
        matrix = np.zeros((len(vectors), self.meaning_sum.size), np.float32)
        rows = [row for row, vector in enumerate(vectors) if self._can_use_meaning(vector)]
        if rows:
            centred = np.array([vectors[row].meaning for row in rows]) - self._usual_meaning
            norms = np.maximum(np.linalg.norm(centred, axis=1), _TINY)
            lengths = np.array([vectors[row].meaning_length for row in rows], np.float32)
            matrix[rows] = centred * (lengths / norms)[:, None]
        return matrix
