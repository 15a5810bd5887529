"""Each process's copy of a community's observations, kept current through the journal."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from community.models import Link, Open, Recommendation, Search
from community.models.rules import Change
from community.recommending.changes import IDS_PER_QUERY, batches
from community.sics.constants import CONSTANTS
from community.sics.memory import Memory, Rows, in_days

ROWS_AT_ONCE = 10_000


class _Index:
    def __init__(self, community_id: int) -> None:
        self.community_id = community_id
        self.lock = threading.Lock()
        self.memory = Memory(0)
        self._position: tuple[int, UUID] | None = None  # The last entry of the journal taken in

    def refresh(self) -> None:
        # Cleared meanwhile, so that a failure halfway leads to a fresh start.
        position, self._position = self._position, None
        self._position = (position and self._catch_up(position)) or self._load()

    def _load(self) -> tuple[int, UUID] | None:
        # Read first: taking in a change twice does no harm, and missing one would.
        position = self._journal().values_list("pk", "stamp").last()
        self.memory = Memory(in_days(timezone.now()))
        self._read_links(community=self.community_id)
        self._read_searches(Q(membership__community=self.community_id))
        self._read_evidence(Q(link__community=self.community_id))
        self.memory.settle()
        return position

    def _catch_up(self, position: tuple[int, UUID]) -> tuple[int, UUID] | None:
        """The new position, or None if starting afresh is needed or quicker."""
        entries = self._journal().filter(pk__gte=position[0])
        changes = list(entries)
        if not changes or changes[0].stamp != position[1] or self.memory.is_cluttered:
            return None
        links = {pk for change in changes[1:] for pk in change.links}
        evidence = {pk for change in changes[1:] for pk in change.evidence}
        searches = {pk for change in changes[1:] for pk in change.searches}
        if len(links) + len(evidence) + len(searches) > IDS_PER_QUERY:
            return None
        if links:
            self.memory.drop_links(links)
            self._read_links(pk__in=links)
        if evidence or searches:
            self.memory.drop_evidence(evidence, searches)
            self._read_searches(Q(pk__in=searches))
            self._read_evidence(
                Q(search__in=searches) | (Q(link__in=evidence) if evidence else Q())
            )
            self.memory.settle()
        return changes[-1].pk, changes[-1].stamp

    def _journal(self) -> QuerySet[Change]:
        return Change.objects.filter(community=self.community_id).order_by("pk")

    def _read_links(self, **which: object) -> None:
        links = Link.objects.recommendable().filter(**which)
        _feed(self.memory.add_links, links, "pk title")
        _feed(self.memory.add_pins, links.filter(pins__isnull=False), "pk pins__words")
        embedded = links.filter(meaning__model=settings.MODEL)
        _feed(self.memory.add_meanings, embedded, "pk meaning__centre")

    def _read_searches(self, which: Q) -> None:
        searches = Search.objects.filter(which)
        _feed(self.memory.add_searches, searches, "pk membership text at is_shared")

    def _read_evidence(self, which: Q) -> None:
        _feed(
            self.memory.add_opens,
            Open.objects.filter(which),
            "pk search link membership search__text note at is_named is_share",
        )
        recent = Q(search__at__gt=timezone.now() - timedelta(days=CONSTANTS.feedback_days))
        _feed(
            self.memory.add_shown,
            Recommendation.objects.filter(which, recent | Q(is_useful__isnull=False)),
            "search link search__membership search__text search__at search__is_shared"
            " providers is_opened is_useful",
        )


def _feed(add: Callable[[Rows], None], rows: QuerySet[Any], fields: str) -> None:
    for batch in batches(rows.values_list(*fields.split()).iterator(), ROWS_AT_ONCE):
        add(batch)


_indexes: dict[tuple[int, str], _Index] = {}


@contextmanager
def remembering(community_id: int) -> Iterator[Memory]:
    """The community's observations as the database has them now, for one thread at a time."""
    key = community_id, settings.MODEL
    index = _indexes.get(key) or _indexes.setdefault(key, _Index(community_id))
    with index.lock:
        index.refresh()
        yield index.memory
