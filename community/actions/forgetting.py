"""Privacy rule 7: every way of taking something back ends here, and is complete at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db import transaction
from django.db.models import QuerySet

from community.models import Community, Link, Member, Membership, Open, Recommendation, Search
from community.recommending import changes
from community.signals import forgetting_searches
from kith import live
from kith.bulk import batches
from kith.database import lock


@transaction.atomic
def withdraw_opens(opens: QuerySet[Open]) -> None:
    links = _lock_links_of(opens)
    opens.delete()
    reconsider_links(links)


@transaction.atomic
def unname_opens(opens: QuerySet[Open]) -> None:
    links = _lock_links_of(opens)
    opens.update(is_named=False)
    reconsider_links(links)


@transaction.atomic
def withdraw_searches(searches: QuerySet[Search]) -> None:
    """The community unlearns these searches. The member still has them."""
    # Fixed first: `searches` may be chosen by their opens, which are about to go.
    for community_id, ids in _by_community(_in_communities(searches)):
        changes.journal(community_id, searches=ids)
        withdraw_opens(Open.objects.filter(search__in=ids))
        Search.objects.filter(pk__in=ids).update(is_shared=False)


@transaction.atomic
def forget_searches(member: Member, searches: QuerySet[Search]) -> None:
    """Delete these searches of the member's, with everything that was opened from them."""
    lock(Member, member.pk)
    for ids in batches(list(searches.filter(member=member).values_list("pk", flat=True))):
        batch = Search.objects.filter(pk__in=ids)
        forgetting_searches.send(sender=None, member=member, searches=batch)
        withdraw_searches(batch)
        batch.delete()


@transaction.atomic
def forget_links(member: Member, keys: list[str]) -> None:
    """Forget, in every community, that the member opened the pages with these address keys."""
    lock(Member, member.pk)
    # Links first, by their index. In a join, all of the member's opens would be read.
    links = Link.objects.filter(community__in=Community.objects.all(), key__in=keys)
    if ids := list(links.values_list("pk", flat=True)):
        withdraw_opens(Open.objects.filter(membership__member=member, link__in=ids))
        _withdraw_reactions(Recommendation.objects.filter(search__member=member, link__in=ids))


@transaction.atomic
def retract(membership: Membership, key: str) -> None:
    """Take a link back from one community. It stays in the member's history."""
    lock(Member, membership.member_id)
    if link := Link.objects.filter(community=membership.community_id, key=key).first():
        withdraw_opens(membership.opens.filter(link=link))
        _withdraw_reactions(link.recommendations.filter(search__membership=membership))


def _withdraw_reactions(shown: QuerySet[Recommendation]) -> None:
    """Following a recommendation, or calling it useful, vouches for a link as well."""
    searches = Search.objects.filter(recommendations__in=shown)
    for community_id, ids in _by_community(_in_communities(searches)):
        changes.journal(community_id, searches=ids)
    shown.delete()


def reconsider_links(links: list[tuple[int, int]]) -> None:
    """Follow up on (community id, link id) pairs whose evidence has shrunk or changed."""
    for community_id, link_ids in _by_community(links):
        changes.evidence_changed(community_id, link_ids)
        orphans = Link.objects.filter(pk__in=link_ids, opens=None, pins=None)
        # A moderator's removal outlives the link, as a digest that says nothing of the page.
        orphans.filter(is_removed=True).update(url="", title="", snippet="")
        orphans.filter(is_removed=False).delete()
        live.publish(Community(pk=community_id).topic)


def _lock_links_of(opens: QuerySet[Open]) -> list[tuple[int, int]]:
    """Their (community id, link id) pairs, read under the communities' locks."""
    links = Link.objects.filter(opens__in=opens).distinct()
    for community_id in sorted(links.values_list("community", flat=True)):
        lock(Community, community_id)
    return list(links.values_list("community", "pk"))


def _in_communities(searches: QuerySet[Search]) -> Iterable[tuple[int, int]]:
    return searches.exclude(membership=None).values_list("membership__community", "pk")


def _by_community(rows: Iterable[tuple[int, int]]) -> Iterator[tuple[int, list[int]]]:
    """Batches of the ids in (community id, id) pairs."""
    ids = defaultdict(list)
    for community_id, pk in rows:
        ids[community_id].append(pk)
    for community_id in sorted(ids):
        for batch in batches(ids[community_id]):
            yield community_id, batch
