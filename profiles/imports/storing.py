"""Writes one batch of entries, in a fixed number of queries. Writing it again adds nothing."""

from datetime import datetime
from itertools import chain

from django.db import connection
from django.db.models import OuterRef, Subquery

from profiles.history.signals import pages_changed
from profiles.imports.vetting import Accepted, Rejected
from profiles.models import Page, Visit
from profiles.models.imports import Bookmark, Import, Overlap, Skip

Moment = tuple[int, datetime | None]  # A page's id and a time: what makes two visits the same


def store(source: Import, batch: list[Accepted | Rejected]) -> None:
    """Also raises the counts of `source`, which the caller saves in the same transaction."""
    accepted = [entry for entry in batch if isinstance(entry, Accepted)]
    rejected = [entry for entry in batch if isinstance(entry, Rejected)]
    keys = {entry.hit.address.key for entry in accepted}
    known = {page.key: page for page in Page.objects.filter(member=source.member_id, key__in=keys)}
    new = _add_pages(source, [entry for entry in accepted if entry.hit.address.key not in known])
    pages = known | new
    placed = [(pages[entry.hit.address.key], entry) for entry in accepted]

    _add_visits(source, placed, known_ids={page.pk for page in known.values()})
    changed = {page.pk for page in new.values()} | _add_titles(placed)
    changed |= _add_bookmarks(source, placed)
    if changed:
        pages_changed.send(sender=None, member_id=source.member_id, page_ids=sorted(changed))
    Skip.objects.bulk_create(Skip(source=source, **entry._asdict()) for entry in rejected)

    source.imported += len(new)
    source.duplicates += len(accepted) - len(new)
    source.skipped += len(rejected)


def _add_pages(source: Import, entries: list[Accepted]) -> dict[str, Page]:
    reading = Page.Reading.WAITING if source.reads_pages else Page.Reading.TITLE_ONLY
    pages: dict[str, Page] = {}
    for _, hit, at, _ in entries:
        key = hit.address.key
        if key not in pages:
            pages[key] = Page(
                member_id=source.member_id, key=key, url=hit.url, title=hit.title, reading=reading
            )
        if _is_latest(pages[key], at):
            pages[key].visited_at = at
    Page.objects.bulk_create(pages.values())
    return pages


def _add_titles(placed: list[tuple[Page, Accepted]]) -> set[int]:
    """Name the pages that go by their site for want of a title. No real title is replaced."""
    named = []
    for page, entry in placed:
        if page.title == entry.hit.address.site != entry.hit.title:
            page.title = entry.hit.title
            named.append(page)
    if named:
        Page.objects.bulk_update(named, ["title"])
    return {page.pk for page in named}


def _add_visits(source: Import, placed: list[tuple[Page, Accepted]], known_ids: set[int]) -> None:
    moments = dict.fromkeys((page.pk, entry.at) for page, entry in placed)
    existing = _visits_at([moment for moment in moments if moment[0] in known_ids])
    Visit.objects.bulk_create(
        Visit(page_id=page_id, at=at, source_id=source.pk)
        for page_id, at in moments
        if (page_id, at) not in existing
    )
    Overlap.objects.bulk_create(
        (
            Overlap(source_id=source.pk, visit_id=visit.pk)
            for visit in existing.values()
            if visit.source_id not in {None, source.pk}
        ),
        ignore_conflicts=True,
    )
    if overtaken := {page.pk for page, entry in placed if _is_latest(page, entry.at)}:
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


def _add_bookmarks(source: Import, placed: list[tuple[Page, Accepted]]) -> set[int]:
    bookmarks = [
        Bookmark(
            source_id=source.pk,
            position=entry.position,
            page_id=page.pk,
            added_at=entry.at,
            **entry.filing._asdict(),
        )
        for page, entry in placed
        if entry.filing
    ]
    Bookmark.objects.bulk_create(bookmarks, ignore_conflicts=True)
    return {bookmark.page_id for bookmark in bookmarks}


def _is_latest(page: Page, at: datetime | None) -> bool:
    return at is not None and (page.visited_at is None or at > page.visited_at)
