"""The inductive module: Apriori over one link's opens. Only the worker imports this."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori

from community.sics.constants import CONSTANTS
from community.sics.matching import query_terms
from community.sics.theory import rule_key
from pages.text.terms import terms_of_word, words

Item = str | int  # A term, or a member's id


@dataclass(frozen=True)
class Acceptance:
    """A search that led to the link."""

    text: str
    member_id: int
    credited: frozenset[int]  # Who may be named for it: its opener, and whose find it was
    has_left: bool = False


@dataclass(frozen=True)
class MinedRule:
    words: str
    member_id: int | None  # None for `words -> link`
    opens: int
    members: int
    spelling: str  # Blank unless a crowd spelled every word that way


def mine(acceptances: Sequence[Acceptance]) -> Iterator[MinedRule]:
    baskets: list[set[Item]] = [
        {*query_terms(item.text)[: CONSTANTS.mined_terms], *item.credited} for item in acceptances
    ]
    least = max(CONSTANTS.min_count, ceil(CONSTANTS.min_share * len(baskets)))
    counts = Counter(item for basket in baskets for item in basket)
    items = [item for item, count in counts.items() if count >= least]
    if not any(isinstance(item, str) for item in items):
        return
    holds = np.array([[item in basket for item in items] for basket in baskets])
    frequent = apriori(
        pd.DataFrame(holds),
        min_support=(least - 0.5) / len(baskets),  # Half an open of room for rounding
        max_len=3,
        low_memory=len(items) > 30,
    )
    for columns in frequent["itemsets"]:
        found = [items[column] for column in columns]
        terms = [item for item in found if isinstance(item, str)]
        members = [item for item in found if isinstance(item, int)]
        if len(terms) in {1, 2} and len(members) <= 1:
            rows = np.flatnonzero(holds[:, list(columns)].all(axis=1))
            support = [acceptances[row] for row in rows.tolist()]
            yield MinedRule(
                words=rule_key(terms),
                member_id=members[0] if members else None,
                opens=len(support),
                members=len({item.member_id for item in support}),
                spelling="" if members else _spell(terms, support),
            )


def _spell(terms: Sequence[str], support: Sequence[Acceptance]) -> str:
    """Privacy rule 5: the terms as words, if a crowd typed each of those very words."""
    users: dict[str, set[int]] = defaultdict(set)
    for item in support:
        for word in [] if item.has_left else words(item.text.lower()):
            users[word].add(item.member_id)
    common = [word for word in users if len(users[word]) >= CONSTANTS.crowd]
    chosen = set()
    for term in terms:
        spellings = [word for word in common if term in terms_of_word(word)]
        if not spellings:
            return ""
        chosen.add(max(spellings, key=lambda word: len(users[word])))
    return " ".join(word for word in common if word in chosen)
