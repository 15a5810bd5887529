"""What members and other features do to the interests. The worker does the thinking."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet

from community.models import Member
from kith import database, jobs, live
from pages.clustering.corpus import Corpus
from pages.clustering.vectors import Vector
from profiles.agents import wealth
from profiles.agents.state import Act, Reason
from profiles.history.actions import forget_pages
from profiles.interests import erasing, queries
from profiles.interests.queueing import queue_turn
from profiles.models.interests import Interest, LogEntry, Placement, Profile


def learn_from_past(member_id: int) -> None:
    """Have the agents learn, in the background, from imported visits whose pages are settled."""
    jobs.enqueue("profiles.interests.tasks.line_up_past", bulk=True, member_id=member_id)


def set_tie_breaking(member: Member, *, on: bool) -> None:
    Profile.objects.update_or_create(member=member, defaults={"breaks_ties": on})


def rename(interest: Interest, name: str) -> None:
    """With no name, it goes back to the label that its agent gives it."""
    _choose(interest, name=name)


def pin(interest: Interest, *, on: bool) -> None:
    """A pinned interest never rests."""
    _require_top_level(interest)
    _choose(interest, is_pinned=on, **({"is_resting": False} if on else {}))


def mute(interest: Interest, *, on: bool) -> None:
    """A muted interest still collects its pages, so that no other does, but acts on none."""
    _require_top_level(interest)
    _choose(interest, is_muted=on)


def merge(interest: Interest, into: Interest) -> None:
    """Make one interest of two. The agents never part them again."""
    with _editing(interest.member_id):
        interest, into = _afresh(interest), _afresh(into)
        _require_top_level(interest, into)
        if interest == into or interest.member_id != into.member_id:
            raise ValidationError("Choose another of your interests to merge it with.")
        interest.staff.update(head=into)
        interest.children.update(parent=into)
        interest.placements.update(interest=into)
        into.attention = wealth.total([into.attention, interest.attention])
        into.rewards = wealth.total([into.rewards, interest.rewards])
        into.name = into.name or interest.name
        into.is_pinned |= interest.is_pinned
        into.is_muted |= interest.is_muted  # Or its words would start to leave the server.
        into.is_curated = into.is_indivisible = True
        into.centroid = b""
        into.save()
        interest.delete()
        LogEntry.objects.create(member_id=into.member_id, act=Act.MERGED, interest=into)


def move_page(placement: Placement, to: Interest | None) -> None:
    """Put a page in an interest, or in none. The agents leave it there."""
    with _editing(placement.member_id):
        moved = Placement.objects.filter(pk=placement.pk)
        holders = [*moved.values_list("interest", flat=True), _afresh(to).pk if to else None]
        concerned = _with_ancestors(holders)
        concerned.update(centroid=b"")
        if to:  # Merging the two, or losing either, would undo the move.
            concerned.update(is_curated=True)
        moved.update(interest=to, reason=Reason.MEMBER)


def forget_interest(interest: Interest, *, with_pages: bool = False) -> None:
    """Its pages stay in the history unless `with_pages`, but never join an interest again."""
    with _editing(interest.member_id):
        interest = _afresh(interest)
        placements = queries.placements_in(interest)
        if with_pages:
            member = interest.member
            forget_pages(member, member.pages.filter(placement__in=placements))
        placements.update(interest=None, reason=Reason.MEMBER)
        erasing.erase(_with_ancestors([interest.parent_id]))
        interest.delete()


def reward(interest: Interest, amount: float) -> None:
    """Add to its wealth, where a view is worth 1. A reward decays just as a view does."""
    with _editing(interest.member_id) as profile:
        for each in _with_ancestors([interest.pk]):
            each.rewards = wealth.total([each.rewards, wealth.earned(amount, profile.clock)])
            each.save(update_fields=["rewards"])


def unlearn(member_id: int, page_ids: list[int]) -> None:
    """Privacy rule 7: take pages that are about to be deleted out of all that the agents know."""
    with _editing(member_id) as profile:
        placements = Placement.objects.filter(pk__in=page_ids)
        if rows := list(placements.values_list("vector", "interest")):
            corpus = Corpus.from_bytes(profile.corpus)
            buckets: set[int] = set()
            for stored, _ in rows:
                corpus.remove(vector := Vector.from_bytes(stored))
                buckets.update(vector.buckets.tolist())
            Profile.objects.filter(pk=member_id).update(corpus=bytes(corpus))
            holders = [holder for _, holder in rows] + erasing.former_holders(member_id, buckets)
            erasing.erase(_with_ancestors(holders), without=page_ids)


@contextmanager
def _editing(member_id: int) -> Iterator[Profile]:
    """Lock the member, overtake any turn that is under way, and ask for a new one."""
    with transaction.atomic():
        database.lock(Member, member_id)
        profile, _ = Profile.objects.get_or_create(pk=member_id)
        Profile.objects.filter(pk=member_id).update(version=F("version") + 1)
        yield profile
        queue_turn(member_id)
        live.publish(queries.topic(member_id))


def _choose(interest: Interest, **choices: Any) -> None:
    with _editing(interest.member_id):
        Interest.objects.filter(pk=_afresh(interest).pk).update(is_curated=True, **choices)


def _afresh(interest: Interest) -> Interest:
    if current := Interest.objects.filter(pk=interest.pk).first():
        return current
    raise ValidationError("That interest has just been merged or forgotten.")


def _require_top_level(*interests: Interest) -> None:
    if any(interest.parent_id for interest in interests):
        raise ValidationError("That can be done only with a whole interest, not a part of one.")


def _with_ancestors(interest_ids: Iterable[int | None]) -> QuerySet[Interest]:
    found: set[int] = set()
    generation = {pk for pk in interest_ids if pk}
    while generation:
        found |= generation
        parents = Interest.objects.filter(pk__in=generation).exclude(parent=None)
        generation = set(parents.values_list("parent", flat=True)) - found
    return Interest.objects.filter(pk__in=found)
