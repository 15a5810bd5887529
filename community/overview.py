"""What a community's own pages list. Privacy rule 4 is enforced here."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypedDict

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Lower
from django.utils import timezone
from django_stubs_ext import WithAnnotations

from community import recommending
from community.models import Community, Link, Membership, Open, Pin
from community.privacy import CROWD
from kith.prepared import Prepared

LATELY = timedelta(days=14)
OPENS_CONSIDERED = 500
RULES_SHOWN = 10
SUBJECTS_OFFERED = 8


@dataclass(frozen=True)
class Find:
    link: Link
    names: list[str]
    members: int  # How many may be counted, named or not
    notes: list[tuple[str, str]]  # Each with the name of who wrote it


class Name(TypedDict):
    name: str | None


def announceable(opens: QuerySet[Open]) -> QuerySet[WithAnnotations[Open, Name]]:
    """The opens that may be told unasked: named ones, and those of a link that a crowd opened.

    Each has a `name`, which is None unless it may be shown.
    """
    crowd = (
        Open.objects.filter(link=OuterRef("link"))
        .values("link")
        .annotate(members=Count("membership__member", distinct=True))
        .filter(members__gte=CROWD)
    )
    named = Open.objects.named().filter(pk=OuterRef("pk")).values("membership__member__username")
    return opens.annotate(name=Subquery(named)).filter(Q(name__isnull=False) | Exists(crowd))


def news_for(membership: Membership, link_ids: list[int], since: datetime) -> set[int]:
    """Which of these links a colleague has found since then."""
    return {pk for (pk,) in _found_since(membership.pk, link_ids, since)}


@Prepared
def _found_since(membership_id: int, link_ids: list[int], since: datetime) -> QuerySet[Open, Any]:
    opens = Open.objects.filter(link__in=link_ids, at__gte=since).exclude(membership=membership_id)
    return announceable(opens).values_list("link")


def front_page(community: Community) -> dict[str, Any]:
    return {
        "pins": list(pins_on(community.links.recommendable())),
        "rules": recommending.start_here(community, RULES_SHOWN),
        "finds": found_lately(community),
    }


def pins_on(links: QuerySet[Link]) -> QuerySet[Pin]:
    # A subquery for each pin, since there are far fewer of them than links.
    pins = Pin.objects.filter(Exists(links.filter(pk=OuterRef("link"))))
    return pins.select_related("link").order_by("words")


def found_lately(community: Community, limit: int = 15) -> list[Find]:
    """By how many opened them. The order says nothing of when an unnamed member did."""
    recent = Open.objects.filter(at__gte=timezone.now() - LATELY)
    # A subquery for each row, so that the database walks back in time and stops at the limit.
    here = Exists(community.links.recommendable().filter(pk=OuterRef("link")))
    rows = (
        announceable(recent.filter(here))
        .order_by("-at")
        .values_list("link", "membership", "name", "note")
    )
    members: dict[int, set[int]] = defaultdict(set)
    named: dict[int, list[tuple[str, str]]] = defaultdict(list)  # Most recently found first
    for link_id, membership_id, name, note in rows[:OPENS_CONSIDERED]:
        members[link_id].add(membership_id)
        if name:
            named[link_id].append((name, note))
    candidates = [*named, *sorted(members.keys() - named.keys())]
    best = sorted(candidates, key=lambda pk: -len(members[pk]))[:limit]
    links = Link.objects.in_bulk(best)
    return [
        Find(
            links[pk],
            names=list(dict.fromkeys(name for name, _ in named[pk])),
            members=len(members[pk]),
            notes=[(name, note) for name, note in named[pk] if note][:2],
        )
        for pk in best
        if pk in links
    ]


def removed_links(community: Community) -> QuerySet[Link]:
    """Only those that `may_be_shown` get a title, or removing a page would ask who opened it."""
    told = announceable(Open.objects.filter(link=OuterRef("pk")))
    removed = community.links.filter(is_removed=True).annotate(may_be_shown=Exists(told))
    return removed.order_by("-may_be_shown", "key")


def directory(community: Community) -> QuerySet[Membership]:
    people = community.memberships.current().select_related("member")
    return people.order_by(Lower("member__username"))


def contributed_by(membership: Membership) -> QuerySet[Open]:
    """For the member's own eyes: their last open of each link, with how they vouched for it."""
    same_link = membership.opens.filter(link=OuterRef("link"))
    last = membership.opens.filter(pk=Subquery(same_link.order_by("-at", "-pk").values("pk")[:1]))
    described = last.select_related("link").annotate(
        named=Exists(same_link.filter(is_named=True)),
        shared_note=Subquery(same_link.order_by("-note").values("note")[:1]),
    )
    return described.order_by("-at")


def subjects_to_offer(membership: Membership) -> list[str]:
    """For the member's own eyes: the proposed subjects that they have not decided on."""
    is_named = membership.is_named
    return recommending.proposed_expertise(membership, SUBJECTS_OFFERED) if is_named else []
