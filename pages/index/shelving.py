"""Putting documents on shelves, and taking them off."""

from collections.abc import Iterable
from datetime import timedelta
from functools import cache

from django.db import connection, transaction
from django.db.models import F

from kith import jobs
from kith.bulk import insert, listed
from pages.index.describing import Document, describe
from pages.index.models import Entry, Shelf

COMPACT_AFTER = timedelta(minutes=10)


@transaction.atomic
def put(shelf_name: str, documents: Iterable[Document]) -> None:
    """Index these documents, in place of any with the same numbers."""
    shelf, _ = Shelf.objects.select_for_update().get_or_create(name=shelf_name)
    digest = cache(shelf.digest)
    rows = {}
    for document in documents:
        weights, labels, sketch = describe(document)
        tokens = [f"{digest(term)}{weight}" for term, weight in weights.items()]
        pk = shelf.base + document.number
        rows[pk] = (pk, shelf.pk, sketch, " ".join([*tokens, *map(digest, labels)]))
    replaced, _ = Entry.objects.filter(pk__in=listed(rows)).delete()
    # FTS5 writes a new segment whenever an id is lower than the last.
    insert(Entry, ["id", "shelf", "sketch", "tokens"], sorted(rows.values()))
    _resize(shelf, len(rows) - replaced)


@transaction.atomic
def remove(shelf_name: str, numbers: Iterable[int]) -> None:
    if shelf := Shelf.objects.select_for_update().filter(name=shelf_name).first():
        removed, _ = Entry.objects.filter(pk__in=[shelf.base + n for n in numbers]).delete()
        _resize(shelf, -removed)
        _compact_soon()


@transaction.atomic
def discard(shelf_name: str) -> None:
    """Delete the shelf, with all that is on it."""
    deleted, _ = Shelf.objects.filter(name=shelf_name).delete()
    if deleted:
        _compact_soon()


def _resize(shelf: Shelf, change: int) -> None:
    Shelf.objects.filter(pk=shelf.pk).update(size=F("size") + change)


def _compact_soon() -> None:
    if connection.vendor == "sqlite":  # On PostgreSQL, autovacuum does it.
        jobs.enqueue("pages.index.tasks.compact", bulk=True, delay=COMPACT_AFTER)
