"""Interests in search. They only settle near-ties: moving results makes them hard to find again."""

from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from community.models import Member
from kith.prepared import Prepared
from pages.hits import Hit
from pages.text.terms import terms
from profiles.models.interests import Interest

# Of a fused score. With one engine, that is two places.
NEAR_TIE = 0.035
LEAST_SHARED_WORDS = 3


def break_ties(member: Member, hits: list[Hit], scores: list[float]) -> list[tuple[Hit, str]]:
    """Reorder hits whose descending `scores` are nearly equal.

    Each comes back with the label of the interest that moved it up, or with "".
    """
    vocabularies = [
        (_vocabulary(" ".join(words)), name or title)
        for words, name, title in _tie_breakers(member.pk)
    ]
    if not vocabularies:
        return [(hit, "") for hit in hits]
    labels = [_best_label(hit, vocabularies) for hit in hits]
    order = promote(scores, [bool(label) for label in labels])
    return [(hits[rank], labels[rank] if place < rank else "") for place, rank in enumerate(order)]


def promote(scores: list[float], fits: list[bool]) -> list[int]:
    """The new order, in which each result that fits has passed those just above that do not."""
    order: list[int] = []
    for rank, score in enumerate(scores):
        place = rank
        while place and fits[rank] and not fits[above := order[place - 1]]:
            if score < scores[above] * (1 - NEAR_TIE):
                break
            place -= 1
        order.insert(place, rank)
    return order


@Prepared
def _tie_breakers(member_id: int) -> QuerySet[Interest, Any]:
    interests = Interest.objects.at_work().filter(
        member=member_id, member__profile__breaks_ties=True
    )
    return interests.values_list("words", "name", "title")


@lru_cache(maxsize=2000)
def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(terms(words))


def _best_label(hit: Hit, vocabularies: list[tuple[frozenset[str], str]]) -> str:
    found = set(terms(f"{hit.title} {hit.snippet}"))
    shared, label = max((len(found & vocabulary), label) for vocabulary, label in vocabularies)
    return label if shared >= LEAST_SHARED_WORDS else ""
