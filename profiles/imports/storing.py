"""Writes one batch of entries, in a fixed number of queries. Writing it again adds nothing."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import OuterRef, QuerySet, Subquery

from kith.bulk import insert, listed
from kith.prepared import Prepared
from profiles.history.signals import pages_changed
from profiles.imports.vetting import Accepted, Rejected
from profiles.models import Page, Visit
from profiles.models.imports import Bookmark, Import, Overlap, Skip

Moment = tuple[int, datetime | None]  # A page's id and a time: what makes two visits the same


@dataclass(slots=True)
class _Stored:
    pk: int
    title: str
    visited_at: datetime | None


Placed = list[tuple[_Stored, Accepted]]


def store(source: Import, batch: list[Accepted | Rejected]) -> None:
    """Also raises the counts of `source`, which the caller saves in the same transaction."""
    accepted = [entry for entry in batch if isinstance(entry, Accepted)]
    rejected = [entry for entry in batch if isinstance(entry, Rejected)]
    known = _look_up(source, {entry.key for entry in accepted})
    new = _add_pages(source, [entry for entry in accepted if entry.key not in known])
    pages = known | new
    placed = [(pages[entry.key], entry) for entry in accepted]

    _add_visits(source, placed, known_ids={page.pk for page in known.values()})
    changed = {page.pk for page in new.values()}
    changed |= _add_titles(placed) | _add_bookmarks(source, placed)
    if changed:
        pages_changed.send(sender=None, member_id=source.member_id, page_ids=sorted(changed))
    insert(Skip, ["source", *Rejected._fields], [(source.pk, *entry) for entry in rejected])

    source.imported += len(new)
    source.duplicates += len(accepted) - len(new)
    source.skipped += len(rejected)


def _look_up(source: Import, keys: Collection[str]) -> dict[str, _Stored]:
    if not keys:
        return {}
    pages = Page.objects.filter(member=source.member_id, key__in=listed(keys))
    rows = pages.values_list("key", "pk", "title", "visited_at")
    return {key: _Stored(pk, title, visited_at) for key, pk, title, visited_at in rows}


def _add_pages(source: Import, entries: list[Accepted]) -> dict[str, _Stored]:
    first: dict[str, Accepted] = {}
    latest: dict[str, datetime | None] = {}
    for entry in entries:
        first.setdefault(entry.key, entry)
        if _is_later(entry.at, latest.get(entry.key)):
            latest[entry.key] = entry.at
    reading = Page.Reading.WAITING if source.reads_pages else Page.Reading.TITLE_ONLY
    insert(
        Page,
        ["member", "reading", "key", "url", "title", "visited_at"],
        [
            (source.member_id, reading.value, key, entry.hit.url, entry.hit.title, latest.get(key))
            for key, entry in first.items()
        ],
    )
    ids = _ids_of(source.member_id, list(first)) if first else []
    return {key: _Stored(pk, first[key].hit.title, latest.get(key)) for key, pk in ids}


@Prepared
def _ids_of(member_id: int, keys: list[str]) -> QuerySet[Page, Any]:
    return Page.objects.filter(member=member_id, key__in=keys).values_list("key", "pk")


def _add_titles(placed: Placed) -> set[int]:
    """Name the pages that go by their site for want of a title. No real title is replaced."""
    named = []
    for page, entry in placed:
        if entry.hit.title != page.title == entry.hit.address.site:
            page.title = entry.hit.title
            named.append(Page(pk=page.pk, title=page.title))
    if named:
        Page.objects.bulk_update(named, ["title"])
    return {page.pk for page in named}


def _add_visits(source: Import, placed: Placed, known_ids: set[int]) -> None:
    moments = dict.fromkeys((page.pk, entry.at) for page, entry in placed)
    existing = _visits_at([moment for moment in moments if moment[0] in known_ids])
    missing = [(source.pk, *moment) for moment in moments if moment not in existing]
    insert(Visit, ["source", "page", "at"], missing)
    of_others = [visit for visit in existing.values() if visit.source_id not in {None, source.pk}]
    overlaps = [(source.pk, visit.pk) for visit in of_others]
    insert(Overlap, ["source", "visit"], overlaps, ignore_conflicts=True)
    if overtaken := {page.pk for page, entry in placed if _is_later(entry.at, page.visited_at)}:
        times = Visit.objects.filter(page=OuterRef("pk"), at__isnull=False).order_by("-at")
        Page.objects.filter(pk__in=overtaken).update(visited_at=Subquery(times.values("at")[:1]))


def _visits_at(moments: list[Moment]) -> dict[Moment, Visit]:
    found: list[Visit] = []
    if undated := [page_id for page_id, at in moments if at is None]:
        found += Visit.objects.filter(page__in=undated, at=None)
    adapt = connection.ops.adapt_datetimefield_value
    if dated := [(page_id, adapt(at)) for page_id, at in moments if at]:
        # The ORM cannot match pairs, and a favourite page has too many visits to load them all.
        found += Visit.objects.raw(
            f"SELECT visit.* FROM (VALUES {', '.join(['(%s, %s)'] * len(dated))}) AS wanted "
            f"CROSS JOIN {Visit._meta.db_table} AS visit "
            "WHERE visit.page_id = wanted.column1 AND visit.at = wanted.column2",
            list(chain.from_iterable(dated)),
        )
    return {(visit.page_id, visit.at): visit for visit in found}


def _add_bookmarks(source: Import, placed: Placed) -> set[int]:
    rows = [
        (page.pk, source.pk, entry.position, entry.at, *entry.filing)
        for page, entry in placed
        if entry.filing
    ]
    names = ["page", "source", "position", "added_at", "folder", "tags", "note"]
    insert(Bookmark, names, rows, ignore_conflicts=True)
    return {row[0] for row in rows}


def _is_later(at: datetime | None, than: datetime | None) -> bool:
    return at is not None and (than is None or at > than)
