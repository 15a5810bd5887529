"""Naming an interest with words and phrases from its own pages, spelled as they are there."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import regex

from pages.clustering.vectors import Floats, bucket_of
from pages.text.terms import STOP_WORDS, terms_of_word, words
from profiles.agents.society import Society
from profiles.agents.state import Agent, Reading

MOST_WORDS = 20
SAMPLE_SIZE = 24
OPENING_LENGTH = 1200

_CLAUSE_END = regex.compile(r"[^\w\s+#]|[\n_]")


class Description(NamedTuple):
    label: str
    words: list[str]


def sample(society: Society, agent: Agent) -> list[Reading]:
    pages = society.all_pages(agent)
    return pages[:: len(pages) // SAMPLE_SIZE + 1]


def distinction(society: Society, agent: Agent) -> Floats:
    """How much each bucket of terms sets an agent apart."""
    own, *above = map(society.corpus.strengths, society.centroids(agent.lineage[:2]))
    return own - above[0] if above else own


def telling_words(texts: Sequence[str], strengths: Floats) -> dict[str, float]:
    """The words of `texts` that count most in a vector, best first, with their scores."""
    spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    pages_with: Counter[tuple[str, ...]] = Counter()
    for text in texts:
        counts = Counter(words(text))
        usable = {word: terms_of_word(word) for word in counts if _could_name(word)}
        for word, terms in usable.items():
            spellings[terms][word] += counts[word]
        pages_with.update(set(usable.values()))
    scores = {
        terms: min(float(strengths[bucket_of(term)]) for term in terms) * pages**0.5
        for terms, pages in pages_with.items()
        if terms and pages >= min(2, len(texts))
    }
    best = sorted(scores, key=lambda terms: (-scores[terms], terms))[:MOST_WORDS]
    return {
        spellings[terms].most_common(1)[0][0]: scores[terms] for terms in best if scores[terms] > 0
    }


def describe(pages: Sequence[tuple[str, str]], strengths: Floats) -> Description:
    """`pages` holds the title and the opening of each."""
    texts = [f"{title}\n{opening}" for title, opening in pages]
    ranked = list(telling_words(texts, strengths))
    label = " ".join(ranked[:2]) or next((title[:60] for title, _ in pages), "")
    return Description(label[:1].upper() + label[1:], ranked)


def _could_name(word: str) -> bool:
    return 2 <= len(word) <= 24 and not word[0].isdigit() and word.casefold() not in STOP_WORDS
