"""Telling long-term, short-term and recurring interests apart, by when they were read."""

import numpy as np

from profiles.agents.constants import CONSTANTS
from profiles.agents.state import Kind


def kind_of(recent_views: list[int], first_views: list[int], known_since: int) -> Kind:
    """Before `known_since`, only the first view of each page is known, and not the revisits."""
    clocks = np.unique([*recent_views, *first_views])
    # Stray views do not count: only those that are part of a spell of reading.
    ahead = CONSTANTS.spell_views - 1
    spells = clocks[:-ahead][clocks[ahead:] - clocks[:-ahead] <= CONSTANTS.spell_length]
    if len(spells) < 2:
        return Kind.SHORT_TERM
    known = np.unique(np.maximum(spells, known_since))
    span = known[-1] - known[0]
    if np.diff(known).max(initial=0) > max(CONSTANTS.absence_views, CONSTANTS.absence_share * span):
        return Kind.RECURRING
    return Kind.LONG_TERM if span >= CONSTANTS.long_term_views else Kind.SHORT_TERM
