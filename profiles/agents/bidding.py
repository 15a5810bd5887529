"""What happens at each view: the agents bid for the page, or a new one is born."""

import numpy as np

from pages.clustering.vectors import Floats, Vector
from profiles.agents import regrouping, wealth
from profiles.agents.constants import CONSTANTS
from profiles.agents.society import Society
from profiles.agents.state import Act, Agent, Reading, Reason, View


def view(society: Society, page: Reading) -> None:
    """The member looked at `page`, at the society's clock."""
    page.attention = wealth.total([page.attention, society.clock])
    page.first_view = min(page.first_view, society.clock)
    society.changed_pages.add(page)
    society.views.append(View(society.clock, page.page_id, None))
    society.unreviewed += 1
    if page.holder is None and page.reason != Reason.MEMBER:
        auction(society, page, society.trail(CONSTANTS.wide_views + 1))
    if page.holder:
        _pay(society, page.holder)
    elif page.reason != Reason.MEMBER:
        _try_birth(society, page)


def company(held: Floats) -> Floats:
    """The factor by which the views around each view raise a corporation's bid for it.

    `held` has a row for each view, in order, with a 1 in the column of the corporation it is in.
    """
    near = _share_around(held, CONSTANTS.near_views)
    wide = _share_around(held, CONSTANTS.wide_views)
    alone = np.full((len(held), 1), CONSTANTS.lone_factor)
    alone[-CONSTANTS.near_views :] = CONSTANTS.fresh_factor
    factors: Floats = alone + CONSTANTS.near_bonus * near + CONSTANTS.wide_bonus * np.sqrt(wide)
    return factors


def least_bid(page: Vector) -> float:
    return CONSTANTS.least_bid[bool(page.meaning.size)]


def credible(society: Society, cosines: Floats) -> Floats:
    """The cosines, with a 0 for those that may be chance."""
    is_early = society.corpus.size < CONSTANTS.first_pages
    return np.where(is_early & (cosines < CONSTANTS.least_first_cosine), 0, cosines)


def specialist(society: Society, agent: Agent, page: Reading) -> Agent:
    """Whichever of an agent and its staff resembles the page most."""
    family = society.family(agent)
    if len(family) == 1:
        return agent
    [cosines] = society.corpus.cosines([page.vector], society.centroids(family))
    return family[int(cosines.argmax())]


def _share_around(held: Floats, reach: int) -> Floats:
    """Each column's mean over the rows within `reach`, without the row itself."""
    sums = np.concatenate([np.zeros_like(held[:1]), held.cumsum(axis=0)])
    rows = np.arange(len(held))
    first, last = np.maximum(rows - reach, 0), np.minimum(rows + reach + 1, len(held))
    others = np.maximum(last - first - 1, 1).astype(np.float32)
    shares: Floats = (sums[last] - sums[first] - held) / others[:, None]
    return shares


def auction(society: Society, page: Reading, trail: list[View]) -> None:
    """Give the page to the best bidder, if any bids enough. `trail` ends with its own view."""
    if not (heads := society.heads):
        return
    [cosines] = society.corpus.cosines([page.vector], society.centroids(heads))
    held = np.array([[seen.holder is head for head in heads] for seen in trail], np.float32)
    bids = credible(society, cosines) * company(held)[-1]
    if bids.max() < least_bid(page.vector):
        return
    winner = specialist(society, heads[int(bids.argmax())], page)
    society.hand_over(page, winner)
    page.reason = Reason.BID
    for agent in winner.lineage:
        agent.centroid = society.corpus.centroid([*society.centroids([agent]), page.vector])
    society.record(Act.PLACED, winner, page)


def _pay(society: Society, holder: Agent) -> None:
    for agent in holder.lineage:
        agent.attention = wealth.total([agent.attention, society.clock])
        agent.wins += 1
        society.changed_agents.add(agent)


def _try_birth(society: Society, page: Reading) -> None:
    unplaced = society.pages(
        seen.page_id for seen in society.trail(CONSTANTS.birth_views) if seen.holder is None
    )
    others = [other for other in unplaced if other is not page and other.reason != Reason.MEMBER]
    [cosines] = society.corpus.similarities([page.vector], [other.vector for other in others])
    least = CONSTANTS.birth_cosine[bool(page.vector.meaning.size)]
    founders = [
        page,
        *(other for other, cosine in zip(others, cosines, strict=True) if cosine >= least),
    ]
    if len(founders) >= CONSTANTS.founders:
        newborn = society.hire(founders, Act.BORN)
        newborn.wins = len(founders)
        society.rebuild()
        # Together, the founders may be recognised by an agent that knew none of them alone.
        regrouping.merge_twins(society, newborn)
