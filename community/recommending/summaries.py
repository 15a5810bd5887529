"""What a community's evidence says apart from any one search."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from math import log
from typing import Any

import numpy as np
from django.db.models import QuerySet

from community.models import Community, Link, Membership, Search
from community.models.rules import Rule
from community.privacy import CROWD, is_private_text
from community.recommending.index import remembering
from community.sics.completing import complete
from community.sics.matching import query_terms
from community.sics.wordings import sought
from kith.prepared import Prepared
from pages.text.terms import STOP_WORDS, terms_of_word, words

RULES_PER_LINK = 10  # Roughly: how many of the strongest rules to read for each link wanted
LATEST_CONTRIBUTIONS = 500
LINKS_FOR_EXPERTISE = 2
CANDIDATES_PER_WORD = 5


@dataclass(frozen=True)
class StrongRule:
    link: Link
    words: str  # As people spell them
    opens: int
    searches: int  # Those that had the words
    support: float  # The share of all the community's searches that had them and led to the link

    @property
    def confidence(self) -> float:
        return self.opens / self.searches


def start_here(community: Community, limit: int) -> list[StrongRule]:
    """The strongest rule of each of the links that the most members agree on.

    Privacy rules 4 and 5: a rule has a spelling only if a crowd typed it and opened the link.
    """
    rules = Rule.objects.filter(community=community).exclude(spelling="")
    strongest: dict[int, Rule] = {}
    for rule in rules.order_by("-members", "-opens", "-words")[: limit * RULES_PER_LINK]:
        rival = strongest.setdefault(rule.link_id, rule)
        # Of two rules that hold equally often, the one with more words says more.
        if rule.opens == rival.opens and rule.words.count(" ") > rival.words.count(" "):
            strongest[rule.link_id] = rule
    links = Link.objects.recommendable().in_bulk(strongest)
    shown = [rule for rule in strongest.values() if rule.link_id in links][:limit]
    found = []
    with remembering(community.pk) as memory:
        total = np.count_nonzero(memory.searches["shared"] & memory.searches["alive"])
        for rule in shown:
            wordings = memory.wordings.having_all(query_terms(rule.spelling))
            opened = memory.opens["link"][memory.opens.find("wording", wordings)]
            opens = int((memory.links["id"][opened] == rule.link_id).sum())
            searches = memory.count_searches(wordings)
            if searches >= opens >= CROWD:
                link = links[rule.link_id]
                found.append(StrongRule(link, rule.spelling, opens, searches, opens / total))
    return found


def suggestions(community: Community, prefix: str, limit: int) -> list[str]:
    """Privacy rule 5: queries and words that begin so, and that a crowd has searched for."""
    start = " ".join(prefix.lower().split())
    typed = words(start)
    if not typed or not start.endswith(typed[-1]):
        return []
    with remembering(community.pk) as memory:
        completions = complete(memory, typed, 2 * limit)
    ids = [pk for completion in completions for pk in completion.search_ids]
    texts = dict(_shared_searches(ids)) if ids else {}
    found = [
        start.removesuffix(typed[-1]) + item.word
        if item.word
        else sought(texts[item.search_ids[0]]).lower()
        for item in sorted(completions, key=lambda item: -item.members)
        if all(pk in texts for pk in item.search_ids)
    ]
    start += " " * prefix[-1].isspace()
    return [text for text in dict.fromkeys(found) if text.startswith(start)][:limit]


@Prepared
def _shared_searches(ids: list[int]) -> QuerySet[Search, Any]:
    shared = Search.objects.filter(pk__in=ids, is_shared=True, member__isnull=False)
    return shared.values_list("pk", "text")


def proposed_expertise(membership: Membership, limit: int) -> list[str]:
    """Words that recur in the member's own named finds, and are not everyone's. For them alone."""
    opens = membership.opens.named().order_by("-pk")[:LATEST_CONTRIBUTIONS]
    texts: dict[int, set[str]] = defaultdict(set)
    own = set()  # A title may confirm a word, but not bring one up, unless the link was shared.
    for link, text, note, title in opens.values_list("link", "search__text", "note", "link__title"):
        wording = f"{sought(text) if text else title} {note}"
        own.add(wording)
        texts[link] |= {wording, title}
    spelled = {link: set(words(" ".join(each).lower())) for link, each in texts.items()}
    links = Counter(key for each in spelled.values() for key in set(map(terms_of_word, each)))
    uses = Counter(chain.from_iterable(spelled.values()))
    settled = " ".join([*membership.expertise, *membership.declined_expertise])
    chosen = _keys(" ".join(own)) - _keys(settled)
    spellings: dict[tuple[str, ...], str] = {}
    for word in sorted(uses, key=lambda word: (-uses[word], word)):
        key = terms_of_word(word)
        is_telling = word not in STOP_WORDS and len(word) > 1 and not word.isdigit()
        if is_telling and key and key in chosen and links[key] >= LINKS_FOR_EXPERTISE:
            spellings.setdefault(key, word)
    recurring = sorted(spellings, key=lambda key: -links[key])[: CANDIDATES_PER_WORD * limit]
    with remembering(membership.community_id) as memory:
        total = memory.links["usable"].sum()
        titled = {
            key: len(memory.titles.find("wording", memory.wordings.having_all(key)))
            for key in recurring
        }
    recurring.sort(key=lambda key: -links[key] * log((total + 2) / (titled[key] + 1)))
    member = membership.member
    proposed = (spellings[key] for key in recurring)
    return [word for word in proposed if member and not is_private_text(member, word)][:limit]


def _keys(text: str) -> set[tuple[str, ...]]:
    return set(map(terms_of_word, set(words(text.lower()))))
