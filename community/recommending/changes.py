"""Telling the indexes and the worker what changed, in the transaction that changes it."""

from collections.abc import Sequence
from uuid import uuid4

from django.db import transaction

from community.models import Community, Link
from community.models.rules import Change, Lesson, Meaning, Rule
from kith.bulk import batches, insert
from kith.database import lock
from kith.jobs import enqueue


@transaction.atomic(savepoint=False)
def journal(
    community_id: int,
    *,
    links: Sequence[int] = (),
    evidence: Sequence[int] = (),
    searches: Sequence[int] = (),
) -> None:
    lock(Community, community_id)  # So that its journal is numbered in the order of commits
    entry = (community_id, uuid4(), list(links), list(evidence), list(searches))
    insert(Change, ["community", "stamp", "links", "evidence", "searches"], [entry])


@transaction.atomic(savepoint=False)
def evidence_changed(community_id: int, link_ids: Sequence[int]) -> None:
    """Call inside any transaction that changes these links' opens, pins, verdicts or state.

    Privacy rule 7: something may have been taken back, so what was learned from it goes now.
    """
    for batch in batches(link_ids):
        journal(community_id, links=batch, evidence=batch)
        Rule.objects.filter(link__in=batch).delete()
        Meaning.objects.filter(link__in=batch).delete()
        relearn(community_id, list(Link.objects.filter(pk__in=batch).values_list("pk", flat=True)))


def relearn(community_id: int, link_ids: Sequence[int], *, bulk: bool = False) -> None:
    """Have the worker mine and embed these links again."""
    # A new row tells a worker that is busy with the old one that its result is out of date.
    Lesson.objects.filter(link__in=link_ids).delete()
    Lesson.objects.bulk_create(Lesson(link_id=pk, community_id=community_id) for pk in link_ids)
    queue_learning(community_id, bulk=bulk)


def queue_learning(community_id: int, *, bulk: bool) -> None:
    enqueue(
        "community.recommending.tasks.learn",
        lane=f"learn {community_id}",
        bulk=bulk,
        community_id=community_id,
    )
