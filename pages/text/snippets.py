"""Showing where a text matches a query."""

import re
import unicodedata
from collections.abc import Iterator
from html import escape
from itertools import chain, islice
from typing import NamedTuple

from django.utils.safestring import SafeString

from pages.text.plain import one_line
from pages.text.terms import (
    UNSPACED_RUN,
    WORD,
    compounds,
    fold,
    joined_term,
    keywords,
    terms_of_word,
)

SNIPPET_LENGTH = 240
LEAD_IN = 60
_PLACES_PER_TERM = 40
_OPENING_LENGTH = 4

# Letters that fold to one other letter, so that a folded text keeps its offsets.
_PLAIN = {
    letter: plain
    for letter in map(chr, chain(range(0xC0, 0x460), range(0x1E00, 0x2000), range(0xFF10, 0xFF9E)))
    if len(plain := fold(letter)) == 1 and plain != letter.lower()
}
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}]")


class _Place(NamedTuple):
    start: int
    end: int
    term: str


def highlight(text: str, query: str) -> SafeString:
    """`text` as HTML, with the words that match the query's inside <mark>."""
    pieces: list[str] = []
    done = 0
    for start, end, _ in _places(text, query):
        if start > done or not pieces:
            pieces += [escape(text[done:start]), "<mark>", escape(text[start:end]), "</mark>"]
        else:  # Pairs of Chinese or Japanese characters overlap.
            pieces.insert(-1, escape(text[done:end]))
        done = max(done, end)
    return SafeString("".join(pieces) + escape(text[done:]))


def excerpt(text: str, query: str) -> str:
    """The first passage with the most of the query's words, or else the text's beginning."""
    places = _places(text, query)
    best, most = 0, 0
    for number, first in enumerate(places):
        reach = first.start + SNIPPET_LENGTH - LEAD_IN
        found = len({place.term for place in places[number : number + 20] if place.end <= reach})
        if found > most:
            best, most = first.start, found
    start = _passage_start(text, best)
    passage = one_line(text[start : start + 2 * SNIPPET_LENGTH], SNIPPET_LENGTH)
    return f"…{passage}" if start else passage


def spelling_in(text: str, term: str) -> set[str]:
    """The words that stand for `term` in `text`."""
    return {text[start:end] for start, end, _ in _places_of(term, text, _folded(text))}


def _passage_start(text: str, match: int) -> int:
    """A little before the match: at its sentence if that is near, or else at a word."""
    if match <= LEAD_IN:
        return 0
    earliest = match - LEAD_IN
    lead_in = text[earliest:match]
    boundary = re.search(r"(?s).*([.!?]\s|[。\n])", lead_in) or re.search(r"\s", lead_in)
    return earliest + (boundary.end() if boundary else 0)


def _places(text: str, query: str) -> list[_Place]:
    folded = _folded(text)
    return sorted(
        place
        for term in _terms_to_show(query)
        for place in islice(_places_of(term, text, folded), _PLACES_PER_TERM)
    )


def _places_of(term: str, text: str, folded: str) -> Iterator[_Place]:
    """Analysing a long page is slow, so only the words that begin like the term are analysed."""
    is_unspaced = bool(UNSPACED_RUN.match(term))
    opening = _opening(term)
    start = -1
    while (start := folded.find(opening, start + 1)) >= 0:
        if is_unspaced:
            yield _Place(start, start + len(term), term)
        elif _begins_word(text, start) and (word := WORD.match(text, start)):
            if term in terms_of_word(unicodedata.normalize("NFKC", word[0])):
                yield _Place(start, word.end(), term)
            elif name := _compound_at(text, start, term):
                yield _Place(start, start + len(name), term)


def _opening(term: str) -> str:
    """What every word with this stem begins with."""
    if UNSPACED_RUN.match(term):
        return term
    # A stem's end may not be the word's: "query" becomes "queri", and "dying" becomes "die".
    return term[: min(_OPENING_LENGTH, len(term.rstrip("e")) - 1)] or term[0]


def _begins_word(text: str, start: int) -> bool:
    return not start or not text[start - 1].isalnum() or bool(UNSPACED_RUN.match(text[start - 1]))


def _compound_at(text: str, start: int, term: str) -> str | None:
    names = compounds(text[start : start + len(term) + 10])
    is_it = names and text.startswith(names[0], start) and joined_term(names[0]) == term
    return names[0] if is_it else None


def _folded(text: str) -> str:
    return (text if text.isascii() else _NOT_PLAIN.sub(lambda m: _PLAIN[m[0]], text)).lower()


def _terms_to_show(query: str) -> frozenset[str]:
    return frozenset([*keywords(query), *map(joined_term, compounds(query))])
