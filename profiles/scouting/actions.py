"""What a member does with a find, and how finds are forgotten."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from community.actions.sharing import share_link
from community.models import Member, Membership
from kith import database
from pages.clustering.vectors import Vector
from pages.hits import Hit
from profiles.agents.scouting import CONSTANTS, Kind
from profiles.finding.saving import save_page
from profiles.history.signals import pages_changed
from profiles.interests.actions import reward
from profiles.interests.erasing import buckets_in
from profiles.interests.queries import top_interests
from profiles.models import Page
from profiles.models.interests import Placement
from profiles.models.scouting import Dismissal, Find, Roster, Scout

BOOKMARK_FOLDER = "For you"


@transaction.atomic
def follow(find: Find) -> None:
    """The member liked it. That counts once, for its interest and for its kind of scout."""
    database.lock(Member, find.member_id)
    if Find.objects.filter(pk=find.pk, is_followed=False).update(is_followed=True):
        reward(find.interest, CONSTANTS.followed_reward)
        _scout_of(find).update(followed=F("followed") + 1)


@transaction.atomic
def save(find: Find) -> None:
    """Make it a bookmark in the member's history."""
    follow(find)
    save_page(find.member, find.hit)
    page = find.member.pages.get(key=find.key)
    bookmark = {"folder": BOOKMARK_FOLDER, "added_at": timezone.now()}
    page.bookmarks.get_or_create(source=None, defaults=bookmark)
    pages_changed.send(sender=None, member_id=find.member_id, page_ids=[page.pk])


@transaction.atomic
def share(find: Find, membership: Membership, hit: Hit, note: str) -> None:
    """`hit` is the link as the member previewed it."""
    share_link(membership, hit, note)
    follow(find)


@transaction.atomic
def dismiss(find: Find) -> None:
    database.lock(Member, find.member_id)
    terms = Vector.from_bytes(find.vector).buckets.tobytes()
    _, is_new = Dismissal.objects.get_or_create(
        member=find.member, key=find.key, defaults={"terms": terms}
    )
    if is_new:
        _scout_of(find).update(dismissed=F("dismissed") + 1)
    find.delete()


def forget_finds_of_pages(member_id: int, page_ids: list[int]) -> None:
    """Privacy rule 7: drop all that came of these pages, which are about to be deleted."""
    forget_finds_of_interests(set(top_interests(page_ids).values()))
    keys = Page.objects.filter(pk__in=page_ids).values("key")
    Find.objects.filter(Q(key__in=keys) | Q(origin__in=page_ids), member=member_id).delete()
    # A page may have changed interests, so any scout may have used its words or links.
    _forget_queries_from(member_id, page_ids)
    Scout.objects.filter(interest__member=member_id).recall()


def forget_finds_of_interests(interest_ids: Collection[int]) -> None:
    """Those that live on send scouts again, once they have had time to take their new shape."""
    Scout.objects.filter(interest__in=interest_ids).recall()
    Roster.objects.filter(pk__in=interest_ids).update(due_at=timezone.now() + CONSTANTS.grace)
    # A part still has the finds from when it was a whole interest.
    Find.objects.filter(Q(interest__in=interest_ids) | Q(interest__head__in=interest_ids)).delete()


def _forget_queries_from(member_id: int, page_ids: list[int]) -> None:
    """Drop the finds of web searches for any word of these pages."""
    searched = Find.objects.filter(member=member_id, kind=Kind.ENGINE)
    if queries := set(searched.values_list("source", flat=True)):
        vectors = Placement.objects.filter(pk__in=page_ids).values_list("vector", flat=True)
        buckets = {
            each for vector in vectors for each in Vector.from_bytes(vector).buckets.tolist()
        }
        searched.filter(source__in=[q for q in queries if buckets_in([q]) & buckets]).delete()


def _scout_of(find: Find) -> QuerySet[Scout]:
    return Scout.objects.filter(interest=find.interest_id, kind=find.kind)
