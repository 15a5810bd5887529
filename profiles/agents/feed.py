"""What makes a page a find, and how interests share the places in the feed."""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pages.clustering.vectors import BUCKETS, Floats, Vector
from profiles.agents.constants import CONSTANTS as INTERESTS
from profiles.agents.scouting import CONSTANTS

T = TypeVar("T")
Terms = NDArray[np.uint16]


class Claim(NamedTuple, Generic[T]):
    """One interest's case for places in the feed."""

    wealth: float
    idle_views: int  # Since it last won a page
    finds: Sequence[T]  # Best first


def least_cosine(focus: Vector, pages_read: int) -> float:
    """A narrow interest asks more of a page than a broad one, and so does a short history."""
    usual = math.sqrt(max(focus.cohesion, 0))
    is_early = pages_read < INTERESTS.first_pages
    least = CONSTANTS.least_first_cosine if is_early else CONSTANTS.least_cosine
    return max(least, CONSTANTS.least_of_usual * usual)


def rests_on_one_page(cosines: Floats, focus: Vector, *, least: float) -> bool:
    """From a page's cosine to each in the focus: whether only one, maybe a stray, speaks for it."""
    others = np.sort(cosines)[:-1]
    enough = CONSTANTS.least_without_closest * least * focus.length
    return bool(len(others) and others.mean() < enough)


def score(cosines: Floats, own: int, *, least: float, scent: float) -> float:
    """From a page's cosine to each interest: its lead for the one at `own`, or 0 if it has none."""
    if cosines[own] < least:
        return 0
    lead = float(cosines[own] - np.delete(cosines, own).max(initial=0))
    return max(lead, 0) * (1 - CONSTANTS.address_share * (1 - scent))


def allocate(claims: Sequence[Claim[T]]) -> Iterator[T]:
    """The feed, from the top. An interest bids less for each place that it already has."""
    bids = [_bids(claim) for claim in claims]
    return (find for _, find in heapq.merge(*bids, key=lambda bid: -bid[0]))


def _bids(claim: Claim[T]) -> Iterator[tuple[float, T]]:
    purse = claim.wealth * 0.5 ** (claim.idle_views / CONSTANTS.idle_half_life)
    for taken, find in enumerate(claim.finds):
        yield purse / (1 + CONSTANTS.crowding * taken), find


def has_twin(page: Terms, others: Sequence[Terms]) -> bool:
    """Whether one of the others has nearly the same terms, as a mirror or a printable copy has."""
    if not (len(page) and others):
        return False
    present = np.zeros(BUCKETS, bool)
    present[page] = True
    sizes = np.array([len(other) for other in others])
    owners = np.repeat(np.arange(len(others)), sizes)
    shared = np.bincount(owners, present[np.concatenate(others)], len(others))
    return bool((shared >= CONSTANTS.twin_overlap * np.maximum(sizes, len(page))).any())
