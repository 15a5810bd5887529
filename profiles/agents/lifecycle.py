"""An agent's life from view to view: work, rest in the holding area, rehiring and death."""

from pages.clustering.vectors import Vector
from profiles.agents import bidding, review, wealth
from profiles.agents.constants import CONSTANTS
from profiles.agents.society import Society
from profiles.agents.state import Act, Agent, Reading, Reason, View


def live_through(society: Society, page: Reading) -> None:
    """Do all that follows from one view of `page`, at the society's clock."""
    society.rebuild()
    bidding.view(society, page)
    if review.is_due(society):
        review.review(society)
        _bury(society)
    settle(society)


def reread(society: Society, page: Reading, vector: Vector) -> None:
    """A page has a new text, which may find it a home. This is not a view, and earns nothing."""
    society.revise(page, vector)
    society.rebuild()
    if page.holder is None and page.reason != Reason.MEMBER:
        bidding.auction(society, page, trail=[View(society.clock, page.page_id, None)])
        society.rebuild(also=page.holder.lineage if page.holder else [])


def settle(society: Society) -> None:
    """Send poor agents to rest, and rehire those that can pay their way again."""
    society.rebuild()
    solvent = {agent for agent in society.agents if _is_solvent(agent, society.present)}
    heads = [head for head in society.heads if head in solvent]
    if len(heads) > CONSTANTS.most_active:
        heads.sort(key=lambda head: (head.is_pinned, head.horizon), reverse=True)
        solvent -= {head for head in heads[CONSTANTS.most_active :] if not head.is_pinned}
    for agent in society.agents:
        is_resting = not solvent.issuperset(agent.lineage)
        if is_resting != agent.is_resting:
            agent.is_resting = is_resting
            society.changed_agents.add(agent)
            if agent.parent is None or agent.parent in solvent:
                society.record(Act.RETIRED if is_resting else Act.REHIRED, agent)


def _is_solvent(agent: Agent, present: int) -> bool:
    least = wealth.earned(CONSTANTS.resting_wealth, present)
    if agent.is_pinned or agent.attention >= least:
        return True
    return agent.rewards > wealth.NOTHING and agent.horizon >= least


def _bury(society: Society) -> None:
    """The more pages an agent holds, the longer it waits for the member to come back."""
    spared = {each for agent in society.agents if agent.is_curated for each in agent.lineage}
    mortal = [agent for agent in society.agents if agent.is_resting and agent not in spared]
    for agent in sorted(mortal, key=lambda agent: agent.attention):
        pages = agent.centroid.count if agent.centroid else 0
        is_overdue = society.clock - agent.horizon > pages * CONSTANTS.resting_views_per_page
        if not agent.is_gone and (is_overdue or len(society.agents) > CONSTANTS.most_agents):
            for member in reversed(society.family(agent)):
                society.dismiss(member, heir=agent.parent)
            society.record(Act.DIED, None)
