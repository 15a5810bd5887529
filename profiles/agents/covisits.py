"""What the order of views says about whether two groups of pages belong together."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pages.clustering.groups import Halves
from pages.clustering.vectors import Floats
from profiles.agents.constants import CONSTANTS
from profiles.agents.state import Agent, Reading, View

Numbers = NDArray[np.intp]


class Switches:
    """How often the member has lately gone from each corporation to each other."""

    def __init__(self, trail: list[View]) -> None:
        placed = [seen for seen in trail if seen.holder]
        self._numbers = _numbered(placed)
        self._groups = np.array([self._numbers[seen.holder] for seen in placed], np.intp)
        self._steps = _steps(np.array([seen.clock for seen in placed], np.intp), self._groups)

    def raise_affinity(self, affinity: float, one: Agent, other: Agent) -> float:
        if one not in self._numbers or other not in self._numbers:
            return affinity
        both = [self._numbers[one], self._numbers[other]]
        return _raised(affinity, self._groups, self._steps, both)


class History:
    """When some pages were viewed: lately, and the first time, however long ago that was."""

    def __init__(self, trail: list[View], pages: list[Reading]) -> None:
        # A view is of one of the pages, given by its row, or else of a corporation numbered after.
        self._size = len(pages)
        row_of = {page.page_id: row for row, page in enumerate(pages)}
        others = _numbered(trail)
        subject_at = {page.first_view: row for row, page in enumerate(pages)} | {
            seen.clock: row_of.get(seen.page_id, self._size + others[seen.holder])
            for seen in trail
            if seen.holder
        }
        self._clocks, self._subjects = np.array(sorted(subject_at.items()), np.intp).T
        self._others = len(others)

    def ties(self) -> Floats:
        """For each pair of pages, what being viewed close together adds to their cosine."""
        close = np.zeros((self._size + self._others,) * 2, np.float32)
        for earlier, later in _neighbours(self._clocks, self._subjects):
            close[earlier, later] = close[later, earlier] = CONSTANTS.covisit_tie
        return close[: self._size, : self._size]

    def affinity(self, halves: Halves) -> float:
        groups = np.concatenate([halves.in_second, 2 + np.arange(self._others)])[self._subjects]
        if not (groups == 0).any() or not (groups == 1).any():
            return halves.affinity
        return _raised(halves.affinity, groups, _steps(self._clocks, groups), [0, 1])


def _raised(affinity: float, groups: Numbers, steps: Floats, both: list[int]) -> float:
    """Two groups are more alike than their words say if they are read in one breath.

    That says little of a member who hops between subjects all the time, so it counts only beyond
    what is usual for them.
    """
    between = steps[np.ix_(both, both)]
    views = np.bincount(groups)[both]
    by_chance = 2 * (views / views.sum()).prod() * between.sum()
    mixing = min(1, (between.sum() - between.trace()) / (by_chance + 1))
    restlessness = 1 - steps.trace() / max(steps.sum(), 1)
    evidence = max(0, mixing - CONSTANTS.restless_weight * restlessness)
    return float(affinity * (1 + CONSTANTS.covisit_factor * evidence))


def _numbered(trail: list[View]) -> dict[Agent | None, int]:
    return {head: number for number, head in enumerate(dict.fromkeys(s.holder for s in trail))}


def _steps(clocks: Numbers, groups: Numbers) -> Floats:
    """How many times a view in each group was soon followed by one in each other."""
    steps = np.zeros((groups.max(initial=0) + 1,) * 2)
    for pairs in _neighbours(clocks, groups):
        np.add.at(steps, pairs, 1)
    return steps


def _neighbours(clocks: Numbers, values: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
    """The values at the two ends of each pair of views that are close in time."""
    for step in range(1, CONSTANTS.covisit_views + 1):
        is_close = clocks[step:] - clocks[:-step] <= CONSTANTS.covisit_views
        yield values[:-step][is_close], values[step:][is_close]
