"""Sentence vectors of links: a byte for each dimension, and a bit for a first quick scan."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from community.sics.constants import CONSTANTS
from community.sics.table import Array, Table, best
from pages.sentences import SentenceModel
from pages.text.terms import words

_ROWS_IN_CACHE = 128  # As floats, so many vectors fit the processor's cache.


@dataclass(frozen=True)
class Reading:
    """What the model makes of a query."""

    vector: Array
    noise: float  # How much of any cosine is owed to the language alone. 0 for one it knows.


def read_query(model: SentenceModel, text: str) -> Reading | None:
    """None if the model cannot read it, as an English model finds all Russian texts alike."""
    [vector], spelled = model.embed([text]), words(text)
    plain = " ".join(spelled)
    if plain.isascii() and model.count_tokens(plain) <= CONSTANTS.known_tokens * len(spelled):
        return Reading(vector, 0)
    # Words spelled backwards mean nothing, so whatever likeness remains is noise.
    [nonsense] = model.embed([" ".join(word[::-1] for word in spelled)])
    noise = max(0, float(vector @ nonsense))
    return Reading(vector, noise) if noise < CONSTANTS.most_noise else None


def pack(vectors: Array) -> bytes:
    scale = 127 / np.abs(vectors).max(axis=-1, keepdims=True)
    packed: Array = np.rint(vectors * scale).astype(np.int8)
    return packed.tobytes()


def unpack(packed: bytes, dimensions: int) -> Array:
    floats = np.frombuffer(packed, np.int8).reshape(-1, dimensions).astype(np.float32)
    unit: Array = floats / np.linalg.norm(floats, axis=1, keepdims=True)
    return unit


def closeness(query: Array, packed: Sequence[bytes]) -> tuple[Array, Array]:
    """For each link: the cosine to its title, which is its first vector, and its best cosine."""
    cosines = _cosines(np.frombuffer(b"".join(packed), np.int8).reshape(-1, len(query)), query)
    counts = np.array([len(vectors) // len(query) for vectors in packed])
    starts = counts.cumsum() - counts
    return cosines[starts], np.maximum.reduceat(cosines, starts)


class Meanings:
    """The centre of each link's vectors, in the link's own row."""

    def __init__(self) -> None:
        self._table = Table(known=bool)

    def put(self, links: Array, packed: Sequence[bytes]) -> None:
        centres = np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1)
        signs = _signs(centres)
        if not self._table.size:
            self._table = Table(
                known=bool, centre=(np.int8, centres.shape[1:]), signs=(np.uint64, signs.shape[1:])
            )
        self._table.append(max(0, links.max() + 1 - self._table.size))
        self._table["known"][links] = True
        self._table["centre"][links] = centres
        self._table["signs"][links] = signs

    def drop(self, links: Array) -> None:
        if len(links := links[self.knows(links)]):
            for column in "known", "centre", "signs":
                self._table[column][links] = 0

    def knows(self, links: Array) -> Array:
        known = links < self._table.size
        known[known] = self._table["known"][links[known]]
        return known

    def nearest(self, query: Array) -> Array:
        if not self._table.size:
            return np.zeros(0, np.intp)
        differing = np.zeros(self._table.size, np.int16)
        for column, signs in zip(self._table["signs"].T, _signs(query[None])[0], strict=True):
            differing += np.bitwise_count(column ^ signs)
        links = best(-differing, CONSTANTS.pool_by_signs)
        links = links[self._table["known"][links]]
        nearest: Array = links[best(self.cosines(query, links), CONSTANTS.pool_by_meaning)]
        return nearest

    def cosines(self, query: Array, known_links: Array) -> Array:
        if not len(known_links):
            return np.zeros(0)
        return _cosines(self._table["centre"][known_links], query)


def _cosines(rows: Array, query: Array) -> Array:
    cosines = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        floats = rows[start : start + _ROWS_IN_CACHE].astype(np.float32)
        lengths = np.sqrt(np.vecdot(floats, floats))
        cosines[start : start + _ROWS_IN_CACHE] = np.vecdot(floats, query) / lengths
    return cosines


def _signs(rows: Array) -> Array:
    bits = np.packbits(rows > 0, axis=1)
    whole_words = np.zeros((len(rows), -(-bits.shape[1] // 8) * 8), np.uint8)
    whole_words[:, : bits.shape[1]] = bits
    return whole_words.view(np.uint64)
