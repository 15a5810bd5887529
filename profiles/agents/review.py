"""Every so often the corporations think again, with what they have seen since."""

from collections import Counter

import numpy as np

from pages.clustering import groups
from pages.clustering.vectors import Floats
from profiles.agents import bidding, kinds, regrouping, staff
from profiles.agents.constants import CONSTANTS
from profiles.agents.society import Society
from profiles.agents.state import Agent, Reading, Reason


def is_due(society: Society) -> bool:
    # Each of the first pages changes what counts as a rare word, so early reviews come sooner.
    return society.unreviewed >= min(CONSTANTS.review_every, society.corpus.size // 10)


def review(society: Society) -> None:
    lately, society.unreviewed = max(society.unreviewed, 1), 0
    is_young = society.corpus.size < CONSTANTS.young_pages
    society.rebuild(also=society.heads if is_young else _busy(society, lately))
    for head in _busy(society, lately):
        regrouping.split(society, head, lately)
    _redistribute(society)
    for head in _busy(society, lately):
        regrouping.merge_twins(society, head)
    trail = society.trail(CONSTANTS.trail_views)
    for head in _busy(society, lately):
        staff.specialise(society, head)
        head.kind = kinds.kind_of(
            [seen.clock for seen in trail if seen.holder is head],
            [page.first_view for page in society.all_pages(head)],
            known_since=society.clock - CONSTANTS.trail_views,
        )
        society.changed_agents.add(head)


def _busy(society: Society, lately: int) -> list[Agent]:
    """The corporations that have been read, beyond a stray page, since the last review."""
    wins = Counter(seen.holder for seen in society.trail(lately))
    return [head for head in wins if head and wins[head] > lately // CONSTANTS.review_every]


def _redistribute(society: Society) -> None:
    """Auction the recent pages again, now that the views after each one are known too."""
    trail, heads = society.trail(CONSTANTS.hindsight_views), society.heads
    pages = society.pages(seen.page_id for seen in trail)
    if not heads or not pages:
        return
    cosines = bidding.credible(society, _cosines_to_the_rest(society, pages))
    # Company is judged by content alone, or a run of misplaced pages would hold one another there.
    votes = (cosines == cosines.max(axis=1, keepdims=True)) & (cosines >= CONSTANTS.least_vote)
    row_of = {page.page_id: row for row, page in enumerate(pages)}
    rows = [row_of[seen.page_id] for seen in trail if seen.page_id in row_of]
    factors = np.zeros_like(cosines)
    np.maximum.at(factors, rows, bidding.company(votes[rows].astype(np.float32)))
    moves = []
    for page, bids in zip(pages, cosines * factors, strict=True):
        winner = heads[int(bids.argmax())] if bids.max() >= bidding.least_bid(page.vector) else None
        if winner is not page.head and page.reason != Reason.MEMBER:
            moves.append((page, winner and bidding.specialist(society, winner, page)))
    for page, holder in moves:
        society.move([page], holder, Reason.REVIEW)
    society.rebuild()
    for head in society.heads:
        if head.centroid and head.centroid.count == 1 and not head.is_curated:
            for agent in reversed(society.family(head)):
                society.dismiss(agent, heir=None)


def _cosines_to_the_rest(society: Society, pages: list[Reading]) -> Floats:
    """Each page's cosine to each corporation. Its own is judged without it, but has an edge."""
    heads = society.heads
    centroids = society.centroids(heads)
    owners = np.array([page.head for page in pages])
    cosines = society.corpus.similarities([page.vector for page in pages], centroids)
    for column, head, centroid in zip(cosines.T, heads, centroids, strict=True):
        column[:] = np.where(
            owners == head,
            groups.cosine_without(column, centroid) * CONSTANTS.rival_margin,
            column / max(centroid.length, 1e-9),
        )
    return cosines
