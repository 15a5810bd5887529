"""What a community's own pages list. Privacy rule 4 is enforced here."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Prefetch, Q, QuerySet
from django.db.models.functions import Lower
from django.db.models.lookups import GreaterThan
from django.utils import timezone

from community import recommending
from community.models import Community, Link, Membership, Open, Pin
from community.privacy import CROWD

LATELY = timedelta(days=14)
OPENS_CONSIDERED = 1000
RULES_SHOWN = 10
SUBJECTS_OFFERED = 8


@dataclass(frozen=True)
class Find:
    link: Link
    names: list[str]
    members: int  # How many may be counted, named or not
    notes: list[Open]


def announceable(opens: QuerySet[Open]) -> QuerySet[Open]:
    """The opens that may be told unasked: named ones, and those of a link that a crowd opened."""
    crowd = (
        Open.objects.filter(link=OuterRef("link"))
        .values("link")
        .annotate(members=Count("membership", distinct=True))
        .filter(members__gte=CROWD)
    )
    return opens.filter(Q(is_named=True, membership__member__is_active=True) | Exists(crowd))


def news_for(membership: Membership, link_ids: list[int], since: datetime) -> set[int]:
    """Which of these links a colleague has found since then."""
    opens = Open.objects.filter(link__in=link_ids, at__gte=since).exclude(membership=membership)
    return set(announceable(opens).values_list("link", flat=True))


def front_page(community: Community) -> dict[str, Any]:
    pins = Pin.objects.filter(link__community=community, link__is_gone=False)
    return {
        "pins": list(pins.select_related("link").order_by("words")),
        "rules": recommending.start_here(community, RULES_SHOWN),
        "finds": found_lately(community),
    }


def found_lately(community: Community, limit: int = 15) -> list[Find]:
    """By how many opened them. The order says nothing of when an unnamed member did."""
    recent = Open.objects.filter(
        membership__in=community.memberships.all(), at__gte=timezone.now() - LATELY
    )
    newest = Open.objects.filter(pk__in=recent.order_by("-pk").values("pk")[:OPENS_CONSIDERED])
    counts = (
        announceable(newest)
        .filter(link__is_removed=False, link__is_gone=False)
        .values_list("link")
        .annotate(members=Count("membership", distinct=True))
    )
    named = newest.named().select_related("membership__member").order_by("-at")
    members = dict(counts)
    newest_named = dict(named.reverse().values_list("link", "at"))
    never = timezone.now() - LATELY
    best = sorted(members, key=lambda pk: (members[pk], newest_named.get(pk, never)), reverse=True)
    links = Link.objects.prefetch_related(Prefetch("opens", named, "named")).in_bulk(best[:limit])
    return [_find(links[pk], members[pk]) for pk in best[:limit] if pk in links]


def _find(link: Link, members: int) -> Find:
    named: list[Open] = link.named  # type: ignore[attr-defined]  # Prefetched
    names = list(dict.fromkeys(opened.membership.name for opened in named))
    return Find(link, names, members, [opened for opened in named if opened.note][:2])


def directory(community: Community) -> QuerySet[Membership]:
    people = community.memberships.current().select_related("member")
    return people.order_by(Lower("member__username"))


def contributed_by(membership: Membership) -> QuerySet[Link]:
    """For the member's own eyes: each link with how and when they vouched for it."""
    links = Link.objects.filter(opens__membership=membership).annotate(
        last_at=Max("opens__at"),
        named=GreaterThan(Count("opens", filter=Q(opens__is_named=True)), 0),
        shared_note=Max("opens__note"),
    )
    return links.order_by("-last_at")


def subjects_to_offer(membership: Membership) -> list[str]:
    """For the member's own eyes: the proposed subjects that they have not decided on."""
    if not membership.is_named:
        return []
    decided = {*membership.expertise, *membership.declined_expertise}
    proposed = recommending.proposed_expertise(membership, SUBJECTS_OFFERED + len(decided))
    return [word for word in proposed if word not in decided][:SUBJECTS_OFFERED]
