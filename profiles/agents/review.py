"""Every so often the corporations think again, with what they have seen since."""

from collections import Counter

import numpy as np

from pages.clustering import groups
from pages.clustering.vectors import Floats
from profiles.agents import bidding, kinds, staff, wealth
from profiles.agents.constants import CONSTANTS
from profiles.agents.society import Society
from profiles.agents.state import Act, Agent, Reading, Reason, View


def is_due(society: Society) -> bool:
    # Each of the first pages changes what counts as a rare word, so early reviews come sooner.
    return society.unreviewed >= min(CONSTANTS.review_every, society.corpus.size // 10)


def review(society: Society) -> None:
    lately = max(society.unreviewed, 1)
    society.unreviewed = 0

    def busy() -> list[Agent]:
        return list(dict.fromkeys(seen.holder for seen in society.trail(lately) if seen.holder))

    society.rebuild(also=society.heads if society.corpus.size < 100 else busy())
    for head in busy():
        _split(society, head)
    _redistribute(society)
    for head in busy():
        if not head.is_gone:
            _merge_with_twin(society, head)
    trail = society.trail(CONSTANTS.trail_views)
    for head in busy():
        staff.specialise(society, head)
        head.kind = kinds.kind_of(head, [seen.clock for seen in trail if seen.holder is head])
        society.changed_agents.add(head)


def _redistribute(society: Society) -> None:
    """Auction the recent pages again, now that the views after each one are known too."""
    trail, heads = society.trail(CONSTANTS.hindsight_views), society.heads
    pages = society.pages(seen.page_id for seen in trail)
    if not heads or not pages:
        return
    row_of = {page.page_id: row for row, page in enumerate(pages)}
    factors = np.zeros((len(pages), len(heads)), np.float32)
    np.maximum.at(factors, [row_of[seen.page_id] for seen in trail], bidding.company(trail, heads))
    centroids = society.centroids(heads)
    similarities = society.corpus.similarities([page.vector for page in pages], centroids)
    owners = [page.holder and page.holder.head for page in pages]
    bids = np.empty_like(factors)
    for column, (head, centroid) in enumerate(zip(heads, centroids, strict=True)):
        bids[:, column] = factors[:, column] * np.where(
            [owner is head for owner in owners],
            groups.cosine_without(similarities[:, column], centroid) * CONSTANTS.rival_margin,
            similarities[:, column] / max(centroid.length, 1e-9),
        )
    for page, owner, offers in zip(pages, owners, bids, strict=True):
        is_wanted = offers.max() >= bidding.least_bid(page.vector)
        winner = heads[int(offers.argmax())] if is_wanted else None
        if winner is not owner and page.reason != Reason.MEMBER:
            society.move(
                [page], winner and bidding.specialist(society, winner, page), Reason.REVIEW
            )
    society.rebuild()
    for head in society.heads:
        if head.centroid and head.centroid.count < 2 and not head.is_curated:
            society.dismiss(head, None)
    society.rebuild()


def _split(society: Society, head: Agent) -> None:
    """Part two subjects that one corporation holds. The older one keeps the agent."""
    pages = society.all_pages(head)
    if head.is_indivisible or len(pages) < CONSTANTS.split_pages:
        return
    trail = society.trail(CONSTANTS.trail_views)
    cosines = society.corpus.among([page.vector for page in pages])
    halves = groups.bisect(cosines, CONSTANTS.covisit_tie * _covisits(trail, pages))
    if halves is None:
        return
    first, second = staff.divide(pages, halves)
    side = {page.page_id: half is first for half in (first, second) for page in half}
    together = _togetherness([side.get(seen.page_id) for seen in trail])
    if halves.affinity + together < CONSTANTS.split_affinity:
        staff.spin_off(society, head, max(first, second, key=_typical_age))


def _merge_with_twin(society: Society, head: Agent) -> None:
    others = [
        other
        for other in society.heads
        if other is not head and not (other.is_curated and head.is_curated)
    ]
    [affinities] = groups.affinities(
        society.corpus, society.centroids([head]), society.centroids(others)
    )
    trail = society.trail(CONSTANTS.trail_views)
    for column in np.flatnonzero(affinities + CONSTANTS.covisit_bonus >= CONSTANTS.merge_affinity):
        side: dict[Agent | None, bool] = {head: True, others[column]: False}
        affinities[column] += _togetherness([side.get(seen.holder) for seen in trail])
    if not others or affinities.max() < CONSTANTS.merge_affinity:
        return
    twins = head, others[int(affinities.argmax())]
    keeper, twin = sorted(twins, key=lambda agent: (not agent.is_curated, agent.born))
    keeper.born, keeper.last_win = min(keeper.born, twin.born), max(keeper.last_win, twin.last_win)
    keeper.rewards = wealth.total([keeper.rewards, twin.rewards])
    keeper.wins += twin.wins
    society.dismiss(twin, heir=keeper)
    society.reshaped.add(keeper)
    society.record(Act.MERGED, keeper)
    society.rebuild()


def _typical_age(pages: list[Reading]) -> float:
    return float(np.mean(sorted(page.first_view for page in pages)[:5]))


def _covisits(trail: list[View], pages: list[Reading]) -> Floats:
    """1 for each pair of pages that were viewed close together."""
    row_of = {page.page_id: row for row, page in enumerate(pages)}
    rows = np.array([row_of.get(seen.page_id, -1) for seen in trail], int)
    close = np.zeros((len(pages) + 1, len(pages) + 1), np.float32)
    for gap in range(1, CONSTANTS.covisit_views + 1):
        close[rows[:-gap], rows[gap:]] = close[rows[gap:], rows[:-gap]] = 1
    return close[:-1, :-1]


def _togetherness(sides: list[bool | None]) -> float:
    """The bonus for two groups that are read in one breath, from which one each view was in."""
    pairs = Counter(
        (one, other)
        for gap in range(1, CONSTANTS.covisit_views + 1)
        for one, other in zip(sides, sides[gap:], strict=False)
        if one is not None and other is not None
    )
    if not pairs:
        return 0
    share = sides.count(True) / (sides.count(True) + sides.count(False))
    expected = 2 * share * (1 - share) * pairs.total()
    observed = pairs[True, False] + pairs[False, True]
    return CONSTANTS.covisit_bonus * min(1, observed / expected) if expected else 0
