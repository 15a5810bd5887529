"""Putting visits in line for the agents, and asking the worker for a turn."""

from bisect import bisect_right

from django.db import transaction
from django.db.models import F

from community.models import Member
from kith import database, jobs
from kith.bulk import batches
from profiles.models import Page, Visit
from profiles.models.interests import Profile, View

# The agents learn from this many of a member's imported visits: the latest ones.
MOST_PAST_VISITS = 10_000
_BATCH = 500


def queue_turn(member_id: int) -> None:
    jobs.enqueue("profiles.interests.tasks.follow", lane=_lane(member_id), member_id=member_id)


def queue_bulk_turn(member_id: int) -> None:
    """It shares a lane with live turns, so they never overlap, and a live one always goes first."""
    kind = "profiles.interests.tasks.catch_up"
    jobs.enqueue(kind, lane=_lane(member_id), bulk=True, member_id=member_id)


def line_up_past(profile: Profile) -> None:
    """Give each imported visit that is ready its place in the agents' time, and queue it.

    It goes as many views before the present as there have been visits since. The present itself
    does not move, so no live interest ages.
    """
    visits = Visit.objects.filter(page__member=profile.pk)
    live_times = sorted(at for at in visits.filter(source=None).values_list("at", flat=True) if at)
    imported = visits.exclude(source=None).order_by(F("at").desc(nulls_last=True), "-pk")
    latest = imported.values_list("pk", "at", "page__reading", "view")[:MOST_PAST_VISITS]
    clocks: dict[int, int] = {}
    for imported_since, (pk, at, reading, view) in enumerate(latest):
        if view is None and reading != Page.Reading.WAITING:
            live_since = len(live_times) - (bisect_right(live_times, at) if at else 0)
            clocks[pk] = profile.clock - live_since - imported_since
    for batch in batches(reversed(clocks), _BATCH):
        with transaction.atomic():
            database.lock(Member, profile.pk)
            remaining = Visit.objects.filter(pk__in=batch)
            View.objects.bulk_create(
                View(visit_id=pk, member_id=profile.pk, stage=View.Stage.PAST, clock=clocks[pk])
                for pk in remaining.values_list("pk", flat=True)
            )
    queue_bulk_turn(profile.pk)


def _lane(member_id: int) -> str:
    return f"interests {member_id}"
