"""An agent is this state, plus the code that runs when there is work."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

from pages.clustering.vectors import Vector
from profiles.agents import wealth


class Kind(StrEnum):
    SHORT_TERM = "short-term"
    LONG_TERM = "long-term"
    RECURRING = "recurring"


class Reason(StrEnum):
    """How a page came to be where it is."""

    BID = "bid"
    BIRTH = "birth"
    REVIEW = "review"
    MEMBER = "member"  # The agents never move such a page.


class Act(StrEnum):
    PLACED = "placed"
    BORN = "born"
    SPLIT = "split"
    SPECIALISED = "specialised"
    MERGED = "merged"
    RETIRED = "retired"
    REHIRED = "rehired"
    DIED = "died"


@dataclass(eq=False, slots=True)
class Agent:
    id: int = 0  # Until it is stored
    parent: "Agent | None" = None
    centroid: Vector | None = None  # None until it has been rebuilt from the agent's pages
    attention: float = wealth.NOTHING
    rewards: float = wealth.NOTHING
    is_resting: bool = False
    kind: str = Kind.SHORT_TERM
    wins: int = 0
    wins_when_examined: int = 0
    # The member's choices
    is_pinned: bool = False
    is_curated: bool = False  # It is never merged away, and never dies.
    is_indivisible: bool = False
    # Set when it ends. Its pages go to the heir, if there is one.
    is_gone: bool = False
    heir: "Agent | None" = None

    @property
    def horizon(self) -> float:
        return wealth.total([self.attention, self.rewards])

    @property
    def lineage(self) -> list["Agent"]:
        """This agent, then its ancestors."""
        return [self, *self.parent.lineage] if self.parent else [self]

    @property
    def head(self) -> "Agent":
        """The top-level agent of its corporation."""
        return self.parent.head if self.parent else self

    @property
    def successor(self) -> "Agent | None":
        """Whoever holds its pages now: itself, for as long as it lives."""
        if not self.is_gone:
            return self
        return self.heir.successor if self.heir else None


@dataclass(eq=False, slots=True)
class Reading:
    """A page, as the agents know it."""

    page_id: int
    vector: Vector
    first_view: int
    attention: float = wealth.NOTHING
    holder: Agent | None = None
    reason: str = Reason.BID

    @property
    def head(self) -> Agent | None:
        return self.holder.head if self.holder else None


class View(NamedTuple):
    clock: int
    page_id: int
    holder: Agent | None


class Deed(NamedTuple):
    act: Act
    agent: Agent | None
    page_id: int | None = None


class Archive(Protocol):
    """Where the agents look things up, so that no job has to load a whole history."""

    def trail(self, after: int, until: int) -> list[View]:
        """The views in this stretch of time, oldest first."""

    def readings(self, page_ids: list[int]) -> list[Reading]: ...

    def held_by(self, agent: Agent, limit: int) -> list[Reading]:
        """The agent's own pages, those with the most attention first."""
