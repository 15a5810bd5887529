"""Reading a member's interests, for pages, the API and other features."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Count, QuerySet
from django.db.models.functions import Coalesce

from kith import live
from profiles.models import Page
from profiles.models.interests import Interest, Placement, Profile


@dataclass(eq=False)
class Node:
    """An interest in its place in the hierarchy."""

    interest: Interest
    wealth: float
    pages: int  # With those of its children
    children: list["Node"] = field(default_factory=list)

    @property
    def state(self) -> str:
        return "resting" if self.interest.is_resting else "active"

    @property
    def family(self) -> list["Node"]:
        """This node, then all that are under it."""
        return [self, *(each for child in self.children for each in child.family)]


def topic(member_id: int) -> str:
    return live.member_topic(member_id, "interests")


def profile_of(member_id: int) -> Profile:
    """Without its corpus, and unsaved if the member has read nothing yet."""
    return Profile.objects.defer("corpus").filter(pk=member_id).first() or Profile(pk=member_id)


def hierarchy(profile: Profile) -> list[Node]:
    """The top-level interests: the active ones first, and the wealthiest first among those."""
    interests = Interest.objects.filter(member=profile.pk).defer("centroid")
    held = Placement.objects.filter(interest__in=interests.values("pk")).values_list("interest")
    counts = dict(held.annotate(pages=Count("*")))
    nodes = [
        Node(each, each.wealth_at(profile.clock), counts.get(each.pk, 0)) for each in interests
    ]
    nodes.sort(key=lambda node: (node.interest.is_resting, -node.wealth, node.interest.pk))
    staff: dict[int | None, list[Node]] = {}
    for node in nodes:
        staff.setdefault(node.interest.parent_id, []).append(node)

    def under(parent_id: int | None) -> list[Node]:
        for node in staff.get(parent_id, []):
            node.children = under(node.interest.pk)
            node.pages += sum(child.pages for child in node.children)
        return [node for node in staff.get(parent_id, []) if node.pages]

    return under(None)


def find(heads: list[Node], pk: int) -> Node | None:
    return next((node for head in heads for node in head.family if node.interest.pk == pk), None)


def top_interests(page_ids: Iterable[int]) -> dict[int, int]:
    """The id of the top-level interest, for each of these pages that is in one."""
    placed = Placement.objects.filter(pk__in=page_ids).exclude(interest=None)
    return dict(placed.values_list("pk", Coalesce("interest__head", "interest")))


def placements_in(interest: Interest) -> QuerySet[Placement]:
    family, generation = [], [interest.pk]
    while generation:
        family += generation
        children = Interest.objects.filter(parent__in=generation)
        generation = list(children.values_list("pk", flat=True))
    return Placement.objects.filter(interest__in=family)


def listing_of(interest: Interest) -> QuerySet[Placement]:
    listing = placements_in(interest).select_related("page").defer("vector")
    return listing.order_by("-attention", "pk")


def pages_in(interest: Interest) -> QuerySet[Page]:
    """Its pages and those of its sub-interests, the most and latest read first."""
    pages = Page.objects.filter(placement__in=placements_in(interest))
    return pages.order_by("-placement__attention", "pk")
