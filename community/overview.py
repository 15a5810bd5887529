"""What a community's own page may show. Privacy rule 4 is enforced here."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils import timezone

from community.models import Community, Link, Membership, Open
from community.privacy import CROWD

LATELY = timedelta(days=14)
OPENS_CONSIDERED = 1000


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
