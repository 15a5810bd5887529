"""Each process's copy of a community's observations, kept current through the journal."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from community.models.rules import Change
from community.recommending import rows
from community.sics.constants import CONSTANTS
from community.sics.memory import Memory, Rows, in_days
from kith.bulk import batches
from kith.memory import release_free_memory

ROWS_AT_ONCE = 2000
MOST_TO_CATCH_UP = 10_000  # Ids in the journal. Past that, loading afresh takes less memory.

Position = tuple[int, UUID]  # The id and stamp of an entry in the journal


class _Index:
    def __init__(self, community_id: int) -> None:
        self.community_id = community_id
        self.lock = threading.Lock()
        self.memory = Memory(0)
        self._position: Position | None = None  # The last entry taken in

    def refresh(self) -> None:
        # Cleared meanwhile, so that a failure halfway leads to a fresh start.
        position, self._position = self._position, None
        self._position = (position and self._catch_up(position)) or self._load()

    def _load(self) -> Position | None:
        community = self.community_id
        # Read first: taking in a change twice does no harm, and missing one would.
        position = Change.objects.filter(community=community).values_list("pk", "stamp").last()
        memory = self.memory = Memory(in_days(timezone.now()))
        _stream(memory.add_links, rows.links.queryset(community=community))
        _stream(memory.add_pins, rows.pins.queryset(community=community))
        _stream(memory.add_meanings, rows.centres.queryset(settings.MODEL, community=community))
        _stream(memory.add_searches, rows.searches.queryset(membership__community=community))
        _stream(memory.add_opens, rows.opens.queryset(membership__community=community))
        _stream(memory.add_shown, rows.shown.queryset(_lapsed(), link__community=community))
        memory.settle()
        memory.sort()
        release_free_memory()
        return position

    def _catch_up(self, position: Position) -> Position | None:
        """The new position, or None if starting afresh is needed or better."""
        entries = rows.journal(self.community_id, position[0])
        positions = [(pk, stamp) for pk, stamp, *_ in entries]
        if positions[:1] != [position] or self.memory.is_cluttered:
            return None
        links, evidence, searches = (
            list({pk for entry in entries[1:] for pk in entry[column]}) for column in (2, 3, 4)
        )
        if len(links) + len(evidence) + len(searches) > MOST_TO_CATCH_UP:
            return None
        memory = self.memory
        if links:
            memory.drop_links(links)
            _feed(memory.add_links, rows.links(pk__in=links))
            _feed(memory.add_pins, rows.pins(pk__in=links))
            _feed(memory.add_meanings, rows.centres(settings.MODEL, pk__in=links))
        if searches:
            memory.drop_searches(searches)
            _feed(memory.add_searches, rows.searches(pk__in=searches))
            self._read_evidence(search__in=searches)
        if evidence:
            memory.drop_evidence_of(evidence)
            self._read_evidence(link__in=evidence)
        memory.settle()
        return positions[-1]

    def _read_evidence(self, **which: list[int]) -> None:
        _feed(self.memory.add_opens, rows.opens(**which))
        _feed(self.memory.add_shown, rows.shown(_lapsed(), **which))


def _lapsed() -> datetime:
    return timezone.now() - timedelta(days=CONSTANTS.feedback_days)


def _feed(add: Callable[[Rows], None], found: Rows) -> None:
    if found:
        add(found)


def _stream(add: Callable[[Rows], None], found: QuerySet[Any, Any]) -> None:
    for batch in batches(found.iterator(ROWS_AT_ONCE), ROWS_AT_ONCE):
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


def discard(community_id: int) -> None:
    for key in list(_indexes):
        if key[0] == community_id:
            del _indexes[key]
