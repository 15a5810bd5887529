"""Telling long-term, short-term and recurring interests apart, by when they were read."""

from profiles.agents.constants import CONSTANTS
from profiles.agents.state import Agent, Kind


def kind_of(agent: Agent, views: list[int]) -> Kind:
    """`views` holds the times of its recent views, in order."""
    spells: list[list[int]] = []
    for clock in views:
        if not spells or clock - spells[-1][-1] > CONSTANTS.spell_gap:
            spells.append([])
        spells[-1].append(clock)
    spells = [spell for spell in spells if len(spell) >= CONSTANTS.spell_views]
    if not spells:
        return Kind(agent.kind)
    lasted = sum(spell[-1] - spell[0] for spell in spells)
    span = spells[-1][-1] - max(agent.born, views[-1] - CONSTANTS.trail_views)
    if lasted >= CONSTANTS.long_term_views and lasted >= span / 2:
        return Kind.LONG_TERM
    is_back = len(spells) > 1 or views[-1] - agent.born > CONSTANTS.trail_views
    return Kind.RECURRING if is_back else Kind.SHORT_TERM
