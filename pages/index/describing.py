"""What a document is indexed by: its terms, each with a weight, some labels, and a sketch."""

import unicodedata
from base64 import b64encode
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

from pages.text.terms import (
    STOP_WORDS,
    UNSPACED_RUN,
    compounds,
    fold,
    joined_term,
    terms,
    terms_of,
    words,
)

# A term weighs 1 to 6 in the text or address alone, and 7 to 12 in the title.
GRADES = 6
WEIGHTS = range(1, 2 * GRADES + 1)
OPENING_LENGTHS = (3, 5)

# BM25's constants. The usual length is fixed, so that a weight never has to be revised.
_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
_USUAL_LENGTH = 800
_SHORT_TITLE = 4


@dataclass(slots=True)
class Document:
    number: int
    url: str
    title: str
    text: str = ""


class Description(NamedTuple):
    weights: dict[str, int]
    labels: set[str]  # What narrows a search without counting in its score
    sketch: str


def describe(document: Document) -> Description:
    # Not the query string, which is mostly noise.
    place = document.url.partition("//")[2].partition("?")[0]
    address = unquote(place.removeprefix("www."))
    title_words = words(document.title)
    title, text = terms_of(title_words), terms(document.text)
    body = terms(address) + text
    weights = _weights(
        in_title=title + _joined_terms(document.title) + _characters(document.title),
        in_body=body + _joined_terms(document.text) + _characters(f"{address} {document.text}"),
        title_length=len(title),
        body_length=len(body),
    )
    labels = _site_labels(place.partition("/")[0]).union(*map(_opening_labels, title_words))
    return Description(weights, labels, f"{sketch(title)} {sketch(text)}")


def sketch(in_order: list[str]) -> str:
    """Four characters for each term, so that a text's sketch holds those of its phrases."""
    return "".join(map(_mark, in_order))


def site_label(site: str) -> str:
    return f"site:{site}"


def opening_label(letters: str) -> str:
    """Stands for any word in the title that begins with these letters."""
    return f"opening:{letters}"


@lru_cache(maxsize=10_000)
def _opening_labels(word: str) -> tuple[str, ...]:
    if UNSPACED_RUN.match(word) or (plain := fold(word)) in STOP_WORDS:
        return ()
    return tuple(opening_label(plain[:n]) for n in OPENING_LENGTHS if n <= len(plain))


def _site_labels(authority: str) -> set[str]:
    host = authority.rpartition("@")[2]
    parts = (host[1:].partition("]") if host.startswith("[") else host.partition(":"))[0].split(".")
    return {site_label(".".join(parts[start:])) for start in range(len(parts))}


@lru_cache(maxsize=50_000)
def _mark(term: str) -> str:
    return b64encode(crc32(term.encode()).to_bytes(4)[:3]).decode()


def _joined_terms(text: str) -> list[str]:
    return list(map(joined_term, compounds(text)))


def _characters(text: str) -> list[str]:
    """In Chinese or Japanese, one character can be a whole word."""
    runs = [] if text.isascii() else UNSPACED_RUN.findall(unicodedata.normalize("NFKC", text))
    return [character for run in runs if len(run) > 1 for character in run]


def _weights(
    *, in_title: list[str], in_body: list[str], title_length: int, body_length: int
) -> dict[str, int]:
    counts = Counter(in_body)
    weights = {term: _body_weight(count, body_length) for term, count in counts.items()}
    for term in in_title:
        weights[term] = _title_weight(counts.get(term, 0), body_length, title_length)
    return weights


@lru_cache(maxsize=10_000)
def _body_weight(count: int, body_length: int) -> int:
    return _grade(_density(count, body_length) ** 2)


@lru_cache(maxsize=10_000)
def _title_weight(count: int, body_length: int, title_length: int) -> int:
    brevity = _SHORT_TITLE / max(_SHORT_TITLE, title_length)
    return GRADES + _grade((2 * brevity + _density(count, body_length)) / 3)


def _density(count: int, length: int) -> float:
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / _USUAL_LENGTH)
    return count / (count + damping)


def _grade(share: float) -> int:
    return min(GRADES, 1 + int(share * GRADES))
