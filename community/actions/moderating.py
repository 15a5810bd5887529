from django.db import transaction

from community.actions import forgetting, observing, sharing
from community.models import Community, Link, Membership, Pin
from kith.database import lock
from pages.hits import Hit


@transaction.atomic
def pin(moderator: Membership, hit: Hit, words: str) -> None:
    assert moderator.member is not None
    sharing.check_shareable(moderator.member, hit)
    lock(Community, moderator.community_id)
    link = observing.ensure_link(moderator.community_id, hit, retitle=False)
    if hit.is_titled:
        Link.objects.filter(pk=link.pk).update(title=hit.title)
    link.pins.get_or_create(words=words)
    _update(link, is_removed=False)


@transaction.atomic
def unpin(pinned: Pin) -> None:
    lock(Community, pinned.link.community_id)
    pinned.delete()
    _update(pinned.link)


@transaction.atomic
def set_removed(community: Community, key: str, *, removed: bool) -> None:
    """A removed page is never recommended, however often it is opened."""
    lock(Community, community.pk)
    link, _ = community.links.get_or_create(key=key)
    if removed:
        link.pins.all().delete()
    _update(link, is_removed=removed)


@transaction.atomic
def set_gone(link: Link, *, gone: bool) -> None:
    if link.is_gone != gone:
        lock(Community, link.community_id)
        _update(link, is_gone=gone)


@transaction.atomic
def supply_title(link: Link, title: str) -> None:
    """For a link that came without one, unless it has been given one meanwhile."""
    lock(Community, link.community_id)
    if Link.objects.filter(pk=link.pk, title=link.address.site).update(title=title):
        _update(link)


def _update(link: Link, **state: bool) -> None:
    Link.objects.filter(pk=link.pk).update(**state)
    forgetting.reconsider_links([(link.community_id, link.pk)])
