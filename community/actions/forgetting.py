"""Privacy rule 7: every way of taking something back ends here, and is complete at once."""

from collections import defaultdict

from django.db import transaction
from django.db.models import QuerySet

from community.models import Community, Link, Member, Open, Recommendation, Search
from community.recommending import evidence_changed
from community.signals import forgetting_searches
from kith import live


@transaction.atomic
def withdraw_opens(opens: QuerySet[Open]) -> None:
    links = list(Link.objects.filter(opens__in=opens).distinct().values_list("community", "pk"))
    opens.delete()
    reconsider_links(links)


@transaction.atomic
def unname_opens(opens: QuerySet[Open]) -> None:
    links = list(Link.objects.filter(opens__in=opens).distinct().values_list("community", "pk"))
    opens.update(is_named=False)
    reconsider_links(links)


@transaction.atomic
def withdraw_searches(searches: QuerySet[Search]) -> None:
    """The community unlearns these searches. The member still has them."""
    withdraw_opens(Open.objects.filter(search__in=searches))
    searches.update(is_shared=False)


@transaction.atomic
def forget_searches(member: Member, searches: QuerySet[Search]) -> None:
    """Delete these searches of the member's, with everything that was opened from them."""
    searches = searches.filter(member=member)
    forgetting_searches.send(sender=None, member=member, searches=searches)
    withdraw_searches(searches)
    searches.delete()


@transaction.atomic
def forget_links(member: Member, keys: list[str]) -> None:
    """Forget, in every community, that the member opened the pages with these address keys."""
    withdraw_opens(Open.objects.filter(membership__member=member, link__key__in=keys))
    Recommendation.objects.filter(search__member=member, link__key__in=keys).delete()


def reconsider_links(links: list[tuple[int, int]]) -> None:
    """Follow up on (community id, link id) pairs whose evidence has shrunk or changed."""
    by_community = defaultdict(list)
    for community_id, link_id in links:
        by_community[community_id].append(link_id)
    for community_id, link_ids in by_community.items():
        evidence_changed(community_id, link_ids)
        orphans = Link.objects.filter(pk__in=link_ids, opens=None, pins=None)
        # A moderator's removal outlives the link, as a digest that says nothing of the page.
        orphans.filter(is_removed=True).update(url="", title="", snippet="")
        orphans.filter(is_removed=False).delete()
        live.publish(Community(pk=community_id).topic)
