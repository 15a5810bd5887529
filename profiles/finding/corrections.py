"""“Did you mean”, in words that are really on the member's own pages."""

from difflib import get_close_matches

from community.models import Member
from pages import index
from pages.query import Filters
from pages.text.snippets import spelling_in
from pages.text.terms import WORD, words
from profiles.finding.shelf import load, shelf_of

MAX_WORDS = 8


def correct(member: Member, text: str) -> str | None:
    """The query with its typos mended, if that finds something."""
    typed = set(words(Filters.parse(text).words))
    if len(typed) > MAX_WORDS:
        return None
    mended = {word: better for word in typed if (better := _respell(member, word))}
    if not mended:
        return None
    corrected = WORD.sub(lambda word: mended.get(word[0], word[0]), text)
    ranking = index.search(shelf_of(member.pk), Filters.parse(corrected))
    return corrected if len(ranking.numbers) else None


def _respell(member: Member, word: str) -> str | None:
    for respelling in index.respellings(shelf_of(member.pk), word)[:3]:
        for page in load(member.pk, [respelling.example]):
            used = spelling_in(f"{page.title} {page.text} {page.url}", respelling.term)
            if closest := get_close_matches(word.lower(), sorted(map(str.lower, used)), n=1):
                return closest[0]
    return None
