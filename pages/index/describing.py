"""What a document is indexed by: its terms, each with a weight, and some labels."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from pages.text.terms import (
    STOP_WORDS,
    UNSPACED_RUN,
    compounds,
    fold,
    joined_term,
    terms_of_word,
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


@dataclass(frozen=True, slots=True)
class Document:
    number: int
    url: str
    title: str
    text: str = ""


def weights(document: Document) -> dict[str, int]:
    title, title_length = _count(document.title)
    # Not the query string, which is mostly noise.
    address = unquote(document.url.partition("//")[2].partition("?")[0].removeprefix("www."))
    body, length = _count(f"{' '.join(words(address))} {document.text}")
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / _USUAL_LENGTH)
    density = {term: count / (count + damping) for term, count in body.items()}
    brevity = _SHORT_TITLE / max(_SHORT_TITLE, title_length)
    return {term: _grade(share**2) for term, share in density.items()} | {
        term: GRADES + _grade((2 * brevity + density.get(term, 0)) / 3) for term in title
    }


def labels(document: Document) -> set[str]:
    """What narrows a search without counting in its score."""
    authority = document.url.partition("//")[2].partition("/")[0].partition("?")[0]
    parts = authority.rpartition("@")[2].partition(":")[0].split(".")
    return {site_label(".".join(parts[start:])) for start in range(len(parts))}.union(
        *map(_opening_labels, words(document.title))
    )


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


def _count(text: str) -> tuple[dict[str, int], int]:
    """How often each term occurs in the text, and the text's length in terms."""
    counts: dict[str, int] = {}
    for word, times in Counter(words(text)).items():
        for term in terms_of_word(word):
            counts[term] = counts.get(term, 0) + times
    length = sum(counts.values())
    extras = list(map(joined_term, compounds(text)))
    if not text.isascii():  # One character can be a whole word.
        runs = UNSPACED_RUN.findall(unicodedata.normalize("NFKC", text))
        extras += "".join(run for run in runs if len(run) > 1)
    for term in extras:
        counts[term] = counts.get(term, 0) + 1
    return counts, length


def _grade(share: float) -> int:
    return min(GRADES, 1 + int(share * GRADES))
