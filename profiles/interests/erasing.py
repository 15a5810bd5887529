"""Privacy rule 7: taking out of the interests whatever came of pages that are being forgotten."""

from collections.abc import Collection, Iterable

from django.db.models import QuerySet
from django.db.models.functions import Left

from pages.clustering.vectors import Vector, bucket_of
from pages.text.terms import keywords, terms
from profiles.agents.constants import CONSTANTS
from profiles.interests import queries
from profiles.models.interests import Interest

# With more, a large deletion would hold the write lock for long, so all go unnamed for a moment.
MOST_LABELS_CHECKED = 10


def erase(interests: QuerySet[Interest], *, without: Collection[int] = ()) -> None:
    """Empty what the worker will rebuild. `without` are pages that they are about to lose.

    A label stays meanwhile if the remaining pages have all of its words.
    """
    shaken = list(interests.only("title"))
    checked = shaken if len(shaken) <= MOST_LABELS_CHECKED else []
    kept = [interest.pk for interest in checked if _fits_label(interest, without)]
    interests.exclude(pk__in=kept).update(title="")
    interests.update(centroid=b"", words=[])


def former_holders(member_id: int, buckets: set[int]) -> list[int]:
    """The interests that still use one of these terms, though its pages have moved elsewhere."""
    interests = Interest.objects.filter(member=member_id)
    suspects = {
        pk: shared
        for pk, title, words in interests.values_list("pk", "title", "words")
        if (shared := buckets & buckets_in([title, *words]))
    }
    return [
        pk
        for pk, centroid in interests.filter(pk__in=suspects).values_list("pk", "centroid")
        if not (centroid and suspects[pk] <= set(Vector.from_bytes(centroid).buckets.tolist()))
    ]


def buckets_in(texts: Iterable[str]) -> set[int]:
    return {bucket_of(term) for term in keywords(" ".join(texts))}


def _fits_label(interest: Interest, without: Collection[int]) -> bool:
    missing = set(keywords(interest.title))
    opening = Left("content__text", CONSTANTS.characters_for_label)
    pages = queries.pages_in(interest).exclude(pk__in=without).values_list("title", opening)
    for title, text in pages[: CONSTANTS.pages_in_mind]:
        missing.difference_update(terms(f"{title} {text or ''}"))
        if not missing:
            return True
    return False
