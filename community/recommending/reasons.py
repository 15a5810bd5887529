"""Why something is recommended. Privacy rules 4 and 5: no times, and only the searcher's words."""

from collections.abc import Set

from community.sics.links import RankedLink
from community.sics.people import RankedPerson
from pages.text.plain import one_line
from pages.text.terms import terms_of_word, words

MAX_QUOTE_LENGTH = 60


def link_reason(link: RankedLink, text: str) -> str:
    if link.pinned:
        return "pinned by a moderator"
    if link.rule:
        opens, searches = link.rule
        return f"opened in {opens:,} of {searches:,} searches for {_quote(text)}"
    if link.shared:
        return "shared with the community"
    if own_words := _own_words(text, link.searched_terms):
        return f"opened after a search with your words {_quote(own_words)}"
    return "on a similar subject"


def person_reason(person: RankedPerson, text: str, referrer: str | None) -> str:
    if own_words := _own_words(text, person.known_terms):
        reason = f"knows about {_quote(own_words)}"
    elif person.finds:
        pages = "a page" if person.finds == 1 else f"{person.finds} pages"
        reason = f"found {pages} on {_quote(text)}"
    else:
        reason = "found pages on related subjects"
    if person.trusted:
        return f"{reason}; you have used their finds"
    if referrer:
        return f"{reason}; referred through {referrer}, who uses their finds"
    return reason


def _own_words(text: str, terms: Set[str]) -> str:
    return " ".join(
        dict.fromkeys(
            word for word in words(text) if (found := set(terms_of_word(word))) and found <= terms
        )
    )


def _quote(text: str) -> str:
    return f"“{one_line(text, MAX_QUOTE_LENGTH)}”"
