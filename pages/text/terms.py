"""The one analyser: every index, rule and vector in Kith is built from these terms."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import regex
import Stemmer

MAX_WORD_LENGTH = 40

STOP_WORDS = frozenset(
    """a an and are as at be by can do does for from how i if in is it my of on or s t that the
    there this to was what when where which while who why will with you your""".split()  # noqa: SIM905
)

# Scripts that put no spaces between words are cut into overlapping pairs of characters.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]"
_SUFFIX = rf"\+\+(?![{_LETTER}--\p{{N}}])|#(?!{_LETTER})"  # C++, C++20 and C#, but not issue#12
WORD = regex.compile(rf"{_UNSPACED}+|{_LETTER}+(?:{_SUFFIX})?", regex.V1)
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:\+\+(?![A-Za-z])|#(?![A-Za-z0-9]))?")  # Much quicker
UNSPACED_RUN = regex.compile(rf"{_UNSPACED}+")
_COMPOUND = re.compile(r"\b[A-Za-z0-9]++(?:[.-][A-Za-z0-9]++)+\b")
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_STROKES = {"ø": "o", "ł": "l", "đ": "d", "ı": "i"}  # Unicode does not take these apart.

_per_thread = threading.local()  # A stemmer has state.


def words(text: str) -> list[str]:
    """The words of `text`, as they are spelled there."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return WORD.findall(unicodedata.normalize("NFKC", text))


def terms(text: str) -> list[str]:
    """What `text` is indexed by: stems in lower case without accents, in order."""
    return terms_of(words(text))


def terms_of(spelled: Iterable[str]) -> list[str]:
    return list(chain.from_iterable(map(terms_of_word, spelled)))


def keywords(text: str) -> list[str]:
    """The terms that carry meaning, or all of them if none does, as in "The Who"."""
    found = words(text)
    meaningful = [word for word in found if word.casefold() not in STOP_WORDS]
    return terms_of(meaningful or found)


def compounds(text: str) -> list[str]:
    """Names such as Node.js and Wi-Fi, which people also write as one word."""
    return _COMPOUND.findall(text) if "." in text or "-" in text else []


def joined_term(compound: str) -> str:
    return "".join(terms_of_word("".join(words(compound))))


@lru_cache(maxsize=50_000)
def terms_of_word(word: str) -> tuple[str, ...]:
    if not word.isascii() and UNSPACED_RUN.match(word):
        return tuple(word[start : start + 2] for start in range(max(1, len(word) - 1)))
    plain = fold(word[:MAX_WORD_LENGTH])
    return (_stem(plain),) if plain else ()


def fold(text: str) -> str:
    """`text` in lower case, without accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))
    for stroked, letter in _STROKES.items():
        plain = plain.replace(stroked, letter)
    return plain


def _stem(word: str) -> str:
    if not hasattr(_per_thread, "stemmer"):
        _per_thread.stemmer = Stemmer.Stemmer("english", 0)
    return str(_per_thread.stemmer.stemWord(word))
