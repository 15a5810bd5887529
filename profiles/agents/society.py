"""One member's agents, and the bookkeeping that every change to them goes through."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

from pages.clustering.corpus import Corpus
from pages.clustering.vectors import Vector
from profiles.agents import wealth
from profiles.agents.constants import CONSTANTS
from profiles.agents.state import Act, Agent, Archive, Deed, Reading, Reason, View


@dataclass
class Society:
    archive: Archive
    corpus: Corpus
    agents: list[Agent]  # In the order of their hiring
    present: int  # How many live views there have been
    clock: int  # The time of the view in hand, which is earlier while learning from the past
    unreviewed: int = 0

    # What has changed since it was loaded
    views: list[View] = field(default_factory=list)
    changed_pages: set[Reading] = field(default_factory=set)
    changed_agents: set[Agent] = field(default_factory=set)
    reshaped: set[Agent] = field(default_factory=set)  # These need a new label.
    departed: list[Agent] = field(default_factory=list)
    deeds: list[Deed] = field(default_factory=list)

    _stale: set[Agent] = field(default_factory=set)
    _pages: dict[int, Reading] = field(default_factory=dict)
    _holdings: dict[Agent | None, dict[int, Reading]] = field(default_factory=dict)
    _recalled: set[Agent] = field(default_factory=set)
    _stored_trail: list[View] = field(default_factory=list)
    _trail_start: int | None = None

    # Looking things up

    @property
    def heads(self) -> list[Agent]:
        return [agent for agent in self.agents if agent.parent is None]

    def children(self, parent: Agent) -> list[Agent]:
        return [agent for agent in self.agents if agent.parent is parent]

    def family(self, agent: Agent) -> list[Agent]:
        """The agent, then all that work under it."""
        return [agent, *(each for child in self.children(agent) for each in self.family(child))]

    def trail(self, length: int) -> list[View]:
        """The latest views, each with the corporation that now holds its page."""
        start = self.clock - length
        if self._trail_start is None:
            self._trail_start = self.views[0].clock - 1 if self.views else self.clock
        if start < self._trail_start:
            self._stored_trail[:0] = self.archive.trail(start, self._trail_start)
            self._trail_start = start
        trail = []
        views = self._stored_trail + self.views
        heads: dict[Agent | None, Agent | None] = {}
        for view in views[bisect_right(views, start, key=lambda view: view.clock) :]:
            holder = self._pages.get(view.page_id, view).holder
            if holder not in heads:
                heads[holder] = living.head if (living := _living(holder)) else None
            trail.append(View(view.clock, view.page_id, heads[holder]))
        return trail

    def pages(self, page_ids: Iterable[int]) -> list[Reading]:
        """Those of these pages that the agents have seen."""
        wanted = list(dict.fromkeys(page_ids))
        if missing := [page_id for page_id in wanted if page_id not in self._pages]:
            self._keep(self.archive.readings(missing))
        return [self._pages[page_id] for page_id in wanted if page_id in self._pages]

    def own_pages(self, agent: Agent) -> list[Reading]:
        """The pages that an agent has in mind. Older ones stay with it, but no longer shape it."""
        if agent.id and agent not in self._recalled:
            self._recalled.add(agent)
            self._keep(self.archive.held_by(agent, CONSTANTS.pages_in_mind))
        held = self._holdings.get(agent, {}).values()
        best_first = sorted(held, key=lambda page: (-page.attention, page.page_id))
        return best_first[: CONSTANTS.pages_in_mind]

    def all_pages(self, agent: Agent) -> list[Reading]:
        return [page for member in self.family(agent) for page in self.own_pages(member)]

    def centroids(self, agents: Iterable[Agent]) -> list[Vector]:
        return [agent.centroid for agent in agents if agent.centroid]

    # Changing things

    def admit(self, page_id: int, vector: Vector) -> Reading:
        page = Reading(page_id, vector, first_view=self.clock)
        self._keep([page])
        self.corpus.add(vector)
        return page

    def revise(self, page: Reading, vector: Vector) -> None:
        self.corpus.remove(page.vector)
        self.corpus.add(vector)
        page.vector = vector
        self.changed_pages.add(page)
        self._unsettle(page.holder)

    def hand_over(self, page: Reading, holder: Agent | None) -> None:
        """Change a page's holder, leaving centroids and wealth to the caller."""
        del self._holdings[page.holder][page.page_id]
        page.holder = holder
        self._holdings.setdefault(holder, {})[page.page_id] = page
        self.changed_pages.add(page)

    def move(self, pages: Iterable[Reading], holder: Agent | None, reason: Reason) -> None:
        for page in pages:
            if page.reason != Reason.MEMBER:
                self._unsettle(page.holder)
                self.hand_over(page, holder)
                page.reason = reason
        self._unsettle(holder)

    def hire(self, pages: list[Reading], act: Act, parent: Agent | None = None) -> Agent:
        agent = Agent(parent=parent)
        self.agents.append(agent)
        self.move(pages, agent, Reason.BIRTH if act == Act.BORN else Reason.REVIEW)
        self.reshaped.add(agent)
        self.record(act, agent)
        return agent

    def transfer(self, agent: Agent, parent: Agent | None) -> None:
        """Put an agent, with all that work under it, elsewhere in the hierarchy."""
        self._unsettle(agent.parent)
        agent.parent = parent
        self._unsettle(agent)
        self.changed_agents.update(self.family(agent))
        self.reshaped.add(agent)

    def dismiss(self, agent: Agent, heir: Agent | None) -> None:
        """End an agent. Its pages and its staff pass to the heir, or are left on their own."""
        for child in self.children(agent):
            self.transfer(child, heir)
        if heir:
            self.own_pages(agent)
        for page in list(self._holdings.get(agent, {}).values()):
            self.hand_over(page, heir)
        self._unsettle(agent.parent)
        self._unsettle(heir)
        agent.is_gone, agent.heir = True, heir
        self.agents.remove(agent)
        self.departed.append(agent)

    def record(self, act: Act, agent: Agent | None, page: Reading | None = None) -> None:
        self.deeds.append(Deed(act, agent, page.page_id if page else None))

    def rebuild(self, also: Iterable[Agent] = ()) -> None:
        """Work out centroids and attention afresh, wherever pages have come or gone."""
        self._stale.update(also)
        self._stale.update(agent for agent in self.agents if agent.centroid is None)
        while stale := [agent for agent in self.agents if agent in self._stale]:
            agent = max(stale, key=lambda agent: len(agent.lineage))
            self._stale.remove(agent)
            if pages := self.all_pages(agent):
                if agent.centroid is None:
                    self.reshaped.add(agent)
                agent.centroid = self.corpus.centroid([page.vector for page in pages])
                agent.attention = wealth.total(page.attention for page in pages)
                self.changed_agents.add(agent)
            else:
                self.dismiss(agent, agent.parent)

    def _unsettle(self, agent: Agent | None) -> None:
        if agent:
            self._stale.update(agent.lineage)

    def _keep(self, loaded: list[Reading]) -> None:
        for page in loaded:
            if page.page_id not in self._pages:
                page.holder = _living(page.holder)
                self._pages[page.page_id] = page
                self._holdings.setdefault(page.holder, {})[page.page_id] = page


def _living(agent: Agent | None) -> Agent | None:
    return agent.successor if agent else None
