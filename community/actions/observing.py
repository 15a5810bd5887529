"""The observer: records searches, what was recommended in them, and what was opened."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from community.models import Community, Link, Member, Membership, Open, Recommendation, Search
from community.overview import announceable
from community.privacy import is_off_limits
from community.recommending import RecommendedLink, changes
from community.signals import result_opened
from kith import jobs, live
from kith.bulk import insert
from kith.database import lock
from kith.prepared import Prepared
from pages.hits import Hit


@transaction.atomic
def record_search(
    member: Member,
    membership: Membership | None,
    text: str,
    promoted: Iterable[RecommendedLink] = (),
    *,
    at: datetime | None = None,
) -> Search:
    """Repeating a search on the same day, as reloading does, is the same search."""
    at = at or timezone.now()
    lock(Member, member.pk)
    # Read again under the write lock: a stricter choice may have been made this very moment.
    membership = membership and _membership.first(member.pk, membership.pk)
    if membership is None:
        return member.searches.update_or_create(
            membership=None, day=at.date(), text=text, defaults={"at": at, "is_shared": False}
        )[0]
    search = Search(
        member=member,
        membership=membership,
        day=at.date(),
        text=text,
        at=at,
        is_shared=membership.contributes,
    )
    Search.objects.bulk_create(
        [search],
        update_conflicts=True,
        unique_fields=["membership", "day", "text"],
        update_fields=["at", "is_shared"],
    )
    changes.journal(membership.community_id, searches=[search.pk])
    if providers := {item.link.pk: item.provider_ids for item in promoted}:
        shown = [(search.pk, pk, providers[pk], False) for [pk] in _still_there(list(providers))]
        names = ["search", "link", "providers", "is_opened"]
        insert(Recommendation, names, shown, ignore_conflicts=True)
    return search


@transaction.atomic
def record_open(
    member: Member, search_id: int, hit: Hit, *, may_share: bool = True, at: datetime | None = None
) -> None:
    """Remember that the member opened a result. A forgotten search remembers nothing.

    Privacy rule 2: `may_share` is false for a result from the member's own history.
    """
    lock(Member, member.pk)
    search = member.searches.select_related("membership").filter(pk=search_id).first()
    if search is None or is_off_limits(member, hit.address, hit.title):
        return
    if search.membership and (shown := _unopened_recommendation(search.pk, hit.address.key)):
        changes.journal(search.membership.community_id, searches=[search.pk])
        Recommendation.objects.filter(pk=shown[0][0]).update(is_opened=True)
    if may_share and search.is_shared and search.membership:
        vouch(search.membership, hit, search, at=at)
    result_opened.send(sender=None, member=member, hit=hit, search=search)


@transaction.atomic(savepoint=False)
def vouch(
    membership: Membership,
    hit: Hit,
    search: Search | None,
    *,
    note: str | None = None,
    at: datetime | None = None,
) -> Open:
    """Put a link before the community. With a `note`, even an empty one, it is a share."""
    community_id = membership.community_id
    lock(Community, community_id)
    # Privacy rule 4: a title that changed would tell of an unnamed open.
    link = ensure_link(community_id, hit, retitle=note is None and membership.is_named)
    share = {} if note is None else {"is_share": True, "note": note}
    opened, created = Open.objects.update_or_create(
        membership=membership,
        link=link,
        search=search,
        defaults=share,
        create_defaults={"is_named": membership.is_named, "at": at or timezone.now(), **share},
    )
    if created and search:
        # Nothing was taken back, so what has been learned can serve until the worker gets to it.
        changes.journal(community_id, links=[link.pk], searches=[search.pk])
        changes.relearn(community_id, [link.pk])
    elif created or share:
        changes.evidence_changed(community_id, [link.pk])
    if (created or share) and _may_be_told(opened):
        live.publish(Community(pk=community_id).topic, link=link.pk, by=membership.pk)
    return opened


def _may_be_told(opened: Open) -> bool:
    """Privacy rule 4: even a page that wakes up and shows nothing gives away the time."""
    return opened.is_named or announceable(Open.objects.filter(pk=opened.pk)).exists()


def ensure_link(community_id: int, hit: Hit, *, retitle: bool) -> Link:
    """The community's row for this page. An engine's title replaces a typed one, unless pinned."""
    described = {"url": hit.url, "title": hit.title, "snippet": hit.snippet}
    link, is_new = Link.objects.get_or_create(
        community_id=community_id, key=hit.address.key, defaults=described
    )
    if not link.url or (retitle and not link.snippet and hit.snippet and not link.pins.exists()):
        Link.objects.filter(pk=link.pk).update(**described)
        changes.evidence_changed(community_id, [link.pk])
    if is_new and not hit.is_titled:
        jobs.enqueue("community.tasks.title_link", link_id=link.pk)
    return link


@Prepared
def _membership(member_id: int, pk: int) -> QuerySet[Membership]:
    return Membership.objects.filter(pk=pk, member=member_id)


@Prepared
def _still_there(link_ids: list[int]) -> QuerySet[Link, Any]:
    return Link.objects.filter(pk__in=link_ids).values_list("pk")


@Prepared
def _unopened_recommendation(search_id: int, key: str) -> QuerySet[Recommendation, Any]:
    unopened = Recommendation.objects.filter(search=search_id, link__key=key, is_opened=False)
    return unopened.values_list("pk")
