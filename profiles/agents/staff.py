"""Sub-agents: how a corporation hires specialists, and lets them go their own way."""

from pages.clustering import groups
from profiles.agents.constants import CONSTANTS
from profiles.agents.society import Society
from profiles.agents.state import Act, Agent, Reading, Reason


def divide(pages: list[Reading], halves: groups.Halves) -> tuple[list[Reading], list[Reading]]:
    """The pages of each half that the agents are free to move."""
    first: list[Reading] = []
    second: list[Reading] = []
    for page, in_second in zip(pages, halves.in_second, strict=True):
        if page.reason != Reason.MEMBER:
            (second if in_second else first).append(page)
    return first, second


def spin_off(society: Society, head: Agent, pages: list[Reading]) -> None:
    """Make a corporation of these pages. Specialists in them go along, with their older pages."""
    leaving = set(pages)

    def is_leaving(agent: Agent) -> bool:
        held = society.all_pages(agent)
        return len(leaving.intersection(held)) > len(held) / 2

    followers = [child for child in society.children(head) if is_leaving(child)]
    staying = [page for page in society.all_pages(head) if page not in leaving]
    if len(followers) == 1:
        [new_head] = followers
        society.transfer(new_head, None)
        society.record(Act.SPLIT, new_head)
    else:
        holders = [(page, page.holder) for page in pages]
        new_head = society.hire(pages, Act.SPLIT)
        for follower in followers:
            society.transfer(follower, new_head)
        for page, holder in holders:
            if holder and holder.head is new_head:
                society.move([page], holder, Reason.REVIEW)
    for group, owner in (pages, new_head), (staying, head):
        strays = [page for page in group if page.holder and page.holder.head is not owner]
        society.move(strays, owner, Reason.REVIEW)
    society.reshaped.add(head)
    society.rebuild()


def specialise(society: Society, head: Agent) -> None:
    """Have each agent of a corporation that has grown look for sub-groups among its pages."""
    for agent in society.family(head):
        if agent.is_gone or agent.wins < agent.wins_when_examined * CONSTANTS.regrowth + 1:
            continue
        if agent.wins.bit_length() > agent.wins_when_examined.bit_length():
            society.reshaped.add(agent)  # Each time that it doubles, it is worth a new label.
        agent.wins_when_examined = agent.wins
        society.changed_agents.add(agent)
        if len(agent.lineage) < CONSTANTS.levels:
            _hire_specialists(society, agent)


def _hire_specialists(society: Society, agent: Agent) -> None:
    pages = society.own_pages(agent)
    if len(pages) < CONSTANTS.specialise_pages:
        return
    halves = groups.bisect(society.corpus.among([page.vector for page in pages]))
    if halves is None or halves.affinity >= CONSTANTS.specialise_affinity:
        return
    specialities = divide(pages, halves)
    if min(map(len, specialities)) < CONSTANTS.smallest_speciality:
        return
    for speciality in specialities:
        if veteran := _veteran_for(society, agent, speciality):
            if veteran.parent is not agent:
                society.transfer(veteran, agent)
            society.move(speciality, veteran, Reason.REVIEW)
        else:
            society.hire(speciality, Act.SPECIALISED, parent=agent)
        society.rebuild()


def _veteran_for(society: Society, employer: Agent, pages: list[Reading]) -> Agent | None:
    """An agent that knows this sub-group already: one of the staff, or one that is resting."""
    candidates = [
        agent
        for agent in society.agents
        if agent.parent is employer or _is_free_to_join(agent, employer)
    ]
    centroid = society.corpus.centroid([page.vector for page in pages])
    [affinities] = groups.affinities(society.corpus, [centroid], society.centroids(candidates))
    if not candidates or affinities.max() < CONSTANTS.merge_affinity:
        return None
    return candidates[int(affinities.argmax())]


def _is_free_to_join(agent: Agent, employer: Agent) -> bool:
    """No part may leave an interest that the member has merged or muted."""
    is_bound = agent.head.is_indivisible and agent.head is not employer.head
    return agent.is_resting and not (agent.is_curated or is_bound or agent in employer.lineage)
