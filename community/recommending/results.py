from dataclasses import dataclass, field

from community.models import Link, Membership


@dataclass(frozen=True)
class RecommendedLink:
    link: Link
    promoted: bool
    reason: str
    by: list[str]  # The names that may be shown
    provider_ids: list[int]  # Their memberships
    note: str = ""  # The latest that it was shared with


@dataclass(frozen=True)
class RecommendedPerson:
    membership: Membership
    promoted: bool
    reason: str


@dataclass(frozen=True)
class Recommendations:
    links: list[RecommendedLink] = field(default_factory=list)
    people: list[RecommendedPerson] = field(default_factory=list)

    @property
    def promoted_links(self) -> list[RecommendedLink]:
        return [item for item in self.links if item.promoted]

    @property
    def promoted_people(self) -> list[RecommendedPerson]:
        return [item for item in self.people if item.promoted]
