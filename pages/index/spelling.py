"""Typos. The index keeps no list of words, so near misses are made up and looked for."""

from dataclasses import dataclass
from string import ascii_lowercase

from pages.index.models import shelf_named
from pages.index.ranking import holders_of
from pages.text.terms import UNSPACED_RUN, fold, terms_of_word

LENGTHS = range(4, 21)


@dataclass(frozen=True)
class Respelling:
    term: str
    documents: int
    example: int  # The number of a document that has the term


def respellings(shelf_name: str, word: str) -> list[Respelling]:
    """The shelf's terms that are one slip away from a word that it lacks, commonest first."""
    word = fold(word)
    if len(word) not in LENGTHS or not word.isalpha() or UNSPACED_RUN.match(word):
        return []
    shelf = shelf_named(shelf_name)
    if shelf is None or any(map(len, holders_of(shelf, terms_of_word(word)))):
        return []
    guesses = sorted({term for guess in _slips(word) for term in terms_of_word(guess)})
    found = [
        Respelling(term, len(holders), int(holders[-1]))
        for term, holders in zip(guesses, holders_of(shelf, guesses), strict=True)
        if len(holders)
    ]
    return sorted(found, key=lambda respelling: -respelling.documents)


def _slips(word: str) -> set[str]:
    """The word with one letter left out, added or replaced, or with two letters swapped."""
    alphabet = _alphabet(word[0])
    slips = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        slips |= {head + tail[1:], head + tail[1::-1] + tail[2:]}
        slips |= {head + letter + rest for letter in alphabet for rest in (tail, tail[1:])}
    return slips


def _alphabet(letter: str) -> str:
    alphabets = ["αβγδεζηθικλμνξοπρστυφχψω", "абвгдежзиіклмнопрстуфхцчшщъыьэюяє"]
    return next((alphabet for alphabet in alphabets if letter in alphabet), ascii_lowercase)
