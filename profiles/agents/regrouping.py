"""Splitting a corporation that holds two subjects, and merging two that hold one.

Both go by one measure: the affinity of the pages, raised if they are read in one breath.
"""

import numpy as np

from pages.clustering import groups
from profiles.agents import covisits, staff, wealth
from profiles.agents.constants import CONSTANTS
from profiles.agents.society import Society
from profiles.agents.state import Act, Agent, Reading


def split(society: Society, head: Agent, lately: int) -> None:
    """The subject that the agent has had for longer keeps it."""
    pages = [] if head.is_gone or head.is_indivisible else society.all_pages(head)
    if len(pages) < CONSTANTS.split_pages:
        return
    history = covisits.History(society.trail(CONSTANTS.trail_views), pages)
    cosines, ties = society.corpus.among([page.vector for page in pages]), history.ties()
    # A subject that has crept in may be too small to show on the principal axis. So the new pages
    # are tried as a half too, and so are the pages of each specialist that took some of them.
    is_new = np.array([page.first_view > society.clock - lately for page in pages])
    holders = np.array([page.holder for page in pages])
    starts = [None, is_new, *(holders == holder for holder in dict.fromkeys(holders[is_new]))]
    cuts = [cut for start in starts if (cut := groups.bisect(cosines, ties, start))]
    affinities = [history.affinity(cut) for cut in cuts]
    if cuts and min(affinities) < CONSTANTS.split_affinity:
        halves = staff.divide(pages, cuts[int(np.argmin(affinities))])
        if all(halves):
            staff.spin_off(
                society, head, max(halves, key=lambda half: _arrival(half, society.clock))
            )


def merge_twins(society: Society, head: Agent) -> None:
    """The one that the member has edited, or else the elder, keeps its identity."""
    while not head.is_gone and (other := _twin_of(society, head)):
        twins = [agent for agent in society.agents if agent in (head, other)]
        head, twin = sorted(twins, key=lambda agent: not agent.is_curated)
        head.rewards = wealth.total([head.rewards, twin.rewards])
        head.wins += twin.wins
        society.dismiss(twin, heir=head)
        society.reshaped.add(head)
        society.record(Act.MERGED, head)
        society.rebuild()


def _twin_of(society: Society, head: Agent) -> Agent | None:
    others = [
        other
        for other in society.heads
        if other is not head and not (other.is_curated and head.is_curated)
    ]
    [alike] = groups.affinities(
        society.corpus, society.centroids([head]), society.centroids(others)
    )
    trail = society.trail(CONSTANTS.trail_views)
    switches = covisits.Switches(trail)
    for other, affinity in sorted(zip(others, alike, strict=True), key=lambda pair: -pair[1]):
        # The trail alone makes the shortlist, which spares loading everyone's pages.
        if switches.raise_affinity(affinity, head, other) >= CONSTANTS.merge_affinity:
            pages = society.all_pages(head) + society.all_pages(other)
            halves = groups.Halves(np.array([page.head is other for page in pages]), affinity)
            if covisits.History(trail, pages).affinity(halves) >= CONSTANTS.merge_affinity:
                return other
    return None


def _arrival(pages: list[Reading], clock: int) -> tuple[bool, float]:
    """When the agent came by these pages, which one early stray does not decide."""
    first_views = sorted(page.first_view for page in pages)
    # While it learns from the past, it has had the pages of the present for longer.
    return first_views[-1] <= clock, float(np.mean(first_views[:5]))
