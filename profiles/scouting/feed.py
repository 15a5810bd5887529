"""Reading a member's feed. What a scout stored only proposes: each read decides what is shown."""

from dataclasses import dataclass
from itertools import islice

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.text import get_text_list

from community import rendezvous
from community.models import Member
from community.tickets import Ticket
from kith import live
from pages.text.plain import one_line
from profiles.agents.feed import Claim, allocate
from profiles.agents.scouting import Kind
from profiles.interests.queries import profile_of
from profiles.models.interests import Interest, View
from profiles.models.scouting import Find
from profiles.scouting.screening import Screen

LENGTH = 20
MAX_LENGTH = 100
_TITLE_IN_A_REASON = 40
_LONG_IDLE = 300


@dataclass(frozen=True)
class Item:
    find: Find
    token: str

    @property
    def how(self) -> str:
        find = self.find
        match Kind(find.kind):
            case Kind.LINKS:
                return f"By links from “{one_line(str(find.origin), _TITLE_IN_A_REASON)}”"
            case Kind.ENGINE:
                return f"By a web search for “{find.source}”"
            case Kind.SITES:
                return f"From {find.source}"
            case Kind.RENDEZVOUS:
                return f"From readers like you in {find.source}"

    @property
    def why(self) -> str:
        words = self.find.words
        return f"mentions {get_text_list(words, 'and')}" if words else "is like pages that you read"


def topic(member_id: int) -> str:
    return live.member_topic(member_id, "feed")


def items(member: Member, limit: int = LENGTH) -> list[Item]:
    """Privacy rule 2: opening one adds to the member's history, and shares nothing."""
    return [Item(find, Ticket(find.hit).sign(member)) for find in best(member, limit)]


def best(member: Member, limit: int = LENGTH) -> list[Find]:
    interests = Interest.objects.at_work().filter(member=member).defer("centroid").in_bulk()
    if not interests:
        return []
    finds = member.finds.filter(interest__in=interests).select_related("origin").defer("vector")
    shelves: dict[int, list[Find]] = {pk: [] for pk in interests}
    for find in on_offer(member, finds.order_by("-score", "pk"), Screen(member)):
        find.interest = interests[find.interest_id]
        shelves[find.interest_id].append(find)
    clock = profile_of(member.pk).clock
    idle = _idle_views(member, clock)
    claims = [
        Claim(interest.wealth_at(clock), idle.get(pk, _LONG_IDLE), shelves[pk])
        for pk, interest in sorted(interests.items())
    ]
    return list(islice(allocate(claims), limit))


def on_offer(member: Member, finds: QuerySet[Find], screen: Screen) -> list[Find]:
    """Without what has since been read, blocked or taken back, or is of a community left behind."""
    unread = finds.filter(
        ~Exists(member.pages.filter(key=OuterRef("key"))),
        Q(membership=None) | Q(membership__member=member),
    )
    allowed = [
        find for find in unread if screen.allows(find.address, f"{find.title} {find.snippet}")
    ]
    withdrawn = _withdrawn(member, allowed)
    return [find for find in allowed if find.key not in withdrawn]


def _idle_views(member: Member, clock: int) -> dict[int, int]:
    """For each top-level interest, the views since its latest, unless it has long been idle."""
    holder = "visit__page__placement__interest"
    views = View.objects.seen(member.pk).filter(clock__gt=clock - _LONG_IDLE)
    latest = views.values_list(Coalesce(f"{holder}__head", holder)).annotate(Max("clock"))
    return {pk: clock - last for pk, last in latest}


def _withdrawn(member: Member, finds: list[Find]) -> set[str]:
    """Privacy rule 7: a link that colleagues took back leaves everybody's feed."""
    traded = [find for find in finds if find.kind == Kind.RENDEZVOUS and not find.is_from_peer]
    gone: set[str] = set()
    for membership in member.all_memberships:
        if keys := {find.key for find in traded if find.membership_id == membership.pk}:
            gone |= keys - rendezvous.still_offered(membership.community_id, keys)
    return gone
