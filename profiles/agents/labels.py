"""Naming an interest with words and phrases from its own pages, spelled as they are there."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import sqrt
from statistics import mode
from typing import NamedTuple

import regex

from pages.clustering.vectors import Floats, bucket_of
from pages.text.terms import STOP_WORDS, WORD, terms_of_word, words
from profiles.agents.constants import CONSTANTS
from profiles.agents.society import Society
from profiles.agents.state import Agent, Reading

Key = tuple[str, ...]  # A word's terms, which its inflections share

_TITLE_BREAK = regex.compile(r"\s+[-–—|·•]\s+")
_TOKEN = regex.compile(rf"{WORD.pattern}|[^ ]", regex.V1)  # Punctuation keeps words apart.
# Without spaces to go by: a run of katakana, a short run of Han, or else a pair of Han.
_UNSPACED_WORD = regex.compile(
    r"[\p{Katakana}ー]{2,}|(?<!\p{Han})\p{Han}{2,3}(?!\p{Han})|(?=(\p{Han}{2}))\p{Han}|\p{Thai}+"
)
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
_SIGNIFICANT = 10.83  # The likelihood ratio that chance exceeds once in a thousand times


class Excerpt(NamedTuple):
    title: str
    text: str


class Description(NamedTuple):
    label: str
    words: list[str]


@dataclass(frozen=True)
class Word:
    key: Key
    spelling: str
    score: float
    pages: int

    @property
    def is_name(self) -> bool:
        return not self.spelling.islower()


def sample(society: Society, agent: Agent) -> list[Reading]:
    pages = society.all_pages(agent)
    return pages[:: len(pages) // CONSTANTS.pages_for_label + 1]


def distinction(society: Society, agent: Agent) -> Floats:
    """How much each bucket of terms sets an agent apart from its parent, or from its peers."""
    corpus = society.corpus
    [own] = map(corpus.strengths, society.centroids([agent]))
    peers = (
        [agent.parent] if agent.parent else [each for each in society.heads if each is not agent]
    )
    if not peers:
        return own
    return own - CONSTANTS.label_contrast * corpus.strengths(
        corpus.centroid(society.centroids(peers))
    )


def describe(pages: Sequence[Excerpt], strengths: Floats, *, is_top: bool) -> Description:
    titles, banner = _without_repeats([_TITLE_BREAK.split(page.title) for page in pages])
    texts, _ = _without_repeats([page.text.splitlines() for page in pages])
    distinct = list(map(Excerpt, titles, texts))
    ranked = telling_words(distinct, strengths) or telling_words(pages, strengths)
    if not ranked:
        return Description(pages[0].title[: CONSTANTS.longest_word * 2] if pages else "", [])
    # The site's name says where, as in "Apache proxy", but would not tell its subjects apart.
    site = [word for word in _words(banner) if _key(word)][:1]
    named = [word for word in ranked if word.key not in map(_key, _words(banner))] or ranked
    phrase = _phrase(distinct, named)
    label = phrase or _pair(named)
    if is_top and site and _key(site[0]) not in map(_key, _words(label)):
        label = f"{site[0]} {phrase or named[0].spelling}"
    if label.split()[0].islower():
        label = label[0].upper() + label[1:]
    others = [word.spelling for word in ranked if word.key not in map(_key, site)]
    return Description(label, site + others)


def telling_words(pages: Sequence[Excerpt], strengths: Floats) -> list[Word]:
    """The words of `pages` that count most in a vector, best first."""
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    in_pages: Counter[Key] = Counter()
    in_titles: Counter[Key] = Counter()
    for title, text in pages:
        in_title = list(_words(title))
        counts = Counter(in_title * 3) + Counter(_words(text))
        for spelling, count in counts.items():
            spellings[_key(spelling)][spelling] += count
        in_pages.update(set(map(_key, counts)))
        in_titles.update(set(map(_key, in_title)))
    found = []
    for key, count in in_pages.items():
        strength = min((float(strengths[bucket_of(term)]) for term in key), default=0)
        if strength > 0 and count >= min(2, len(pages)):
            spelling = _usual_spelling(spellings[key])
            reach = count * (count + CONSTANTS.title_emphasis * in_titles[key]) / len(pages) ** 2
            # Very short words in lower case are mostly particles and abbreviations.
            substance = min(1, (len(spelling) - 1) / 3) if spelling.islower() else 1
            found.append(Word(key, spelling, strength * sqrt(reach) * substance, count))
    return sorted(found, key=lambda word: (-word.score, word.key))[: CONSTANTS.words_kept]


def _without_repeats(pages: list[list[str]]) -> tuple[list[str], str]:
    """Each page's lines, less those that a site puts on every page; and one of those."""
    counts = Counter(line for lines in pages for line in dict.fromkeys(lines))
    usual = {line for line, count in counts.items() if count >= max(3, len(pages) / 3)}
    kept = ["\n".join(line for line in lines if line not in usual) for lines in pages]
    on_most = (line for line in counts if line in usual and counts[line] > 0.7 * len(pages))
    return kept, next(on_most, "")


def _phrase(pages: Sequence[Excerpt], ranked: list[Word]) -> str:
    """Two telling words that the pages often put together, such as "logical replication"."""
    # Imported here because nltk is slow and large, and only the worker names interests.
    from nltk import BigramAssocMeasures, BigramCollocationFinder, FreqDist

    known = {word.key: word for word in ranked}
    singles: Counter[Key] = Counter()
    spellings: dict[tuple[Key, Key], list[tuple[str, str]]] = defaultdict(list)
    in_pages: Counter[tuple[Key, Key]] = Counter()
    for title, text in pages:
        tokens = _TOKEN.findall(f"{title}\n{text}")
        keys = list(map(_key, tokens))
        singles.update(keys)
        found = [
            (pair, spelled)
            for pair, spelled in zip(pairwise(keys), pairwise(tokens), strict=True)
            if pair[0] in known and pair[1] in known and pair[0] != pair[1]
        ]
        in_pages.update({pair for pair, _ in found})
        for pair, spelled in found:
            spellings[pair].append(spelled)
    pairs = {pair: len(spellings[pair]) for pair in spellings if in_pages[pair] > 1}
    finder = BigramCollocationFinder(FreqDist(singles), FreqDist(pairs))

    def score(pair: tuple[Key, Key]) -> float:
        one, other = known[pair[0]], known[pair[1]]
        return (one.score + other.score) * sqrt(in_pages[pair] / max(one.pages, other.pages))

    collocations = finder.above_score(BigramAssocMeasures.likelihood_ratio, _SIGNIFICANT)
    best = max(collocations, key=score, default=None)
    if best is None or score(best) < ranked[0].score * CONSTANTS.phrase_margin:
        return ""
    return " ".join(
        spelling if known[key].is_name else spelling.lower()
        for spelling, key in zip(mode(spellings[best]), best, strict=True)
    )


def _pair(ranked: list[Word]) -> str:
    """A name and a thing, such as "PostgreSQL indexes", or else two things."""
    first, *rest = ranked
    rest = [word for word in rest if word.key[0][:5] != first.key[0][:5]]
    if not rest:
        return first.spelling
    name, thing = sorted([first, rest[0]], key=lambda word: not word.is_name)
    joint = " " if name.is_name and not thing.is_name else " and "
    return name.spelling + joint + thing.spelling


def _words(text: str) -> Iterator[str]:
    for word in words(text):
        if word.isascii() or not _UNSPACED.match(word):
            yield word
        else:
            yield from (match[1] or match[0] for match in _UNSPACED_WORD.finditer(word))


@lru_cache(maxsize=20_000)
def _key(word: str) -> Key:
    """Empty for a word that could not be part of a name."""
    is_usable = 2 <= len(word) <= CONSTANTS.longest_word and not word[0].isdigit()
    return terms_of_word(word) if is_usable and word.casefold() not in STOP_WORDS else ()


def _usual_spelling(spellings: Counter[str]) -> str:
    """The commonest form, in lower case unless the pages hardly ever write the word so."""
    [(usual, _)] = spellings.most_common(1)
    in_lower_case = sum(count for spelling, count in spellings.items() if spelling.islower())
    return usual.lower() if in_lower_case >= spellings.total() / 5 else usual
