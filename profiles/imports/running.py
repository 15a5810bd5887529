"""Carries an import, or its undoing, through to the end. Either can be taken up after a crash."""

import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from django.db import transaction
from django.db.models import F, QuerySet
from filelock import BaseFileLock, FileLock

from pages.text.plain import one_line
from profiles.history.actions import forget_visits
from profiles.history.signals import pages_changed
from profiles.imports import actions, formats, limits
from profiles.imports.formats.entries import UNDECODABLE, Entry, Items, RefusedError
from profiles.imports.pace import Pace
from profiles.imports.storing import store
from profiles.imports.vetting import vet
from profiles.models import Visit
from profiles.models.imports import Bookmark, Import, Overlap, Skip, uploads_folder

MAX_ATTEMPTS = 4
MAX_REMARKS = 20
BRIEF_ENTRIES = 15_000  # About three seconds' work
ENTRIES_KEPT_FROM_CHECK = 20_000
LETTERS_KEPT_FROM_CHECK = 20 * limits.MB
ANNOUNCE_EVERY_SECONDS = 0.4
NOT_UTF8 = (
    "Some titles have letters that are not UTF-8, shown as “�”. "
    "If there are many, undo this import, save the file as UTF-8 and import it again."
)


def lock(member_id: int) -> BaseFileLock:
    """Held by whoever works on a member's imports, the worker or `kith import`, until it dies."""
    return FileLock(uploads_folder() / f"{member_id}.lock")


def advance(import_id: int) -> None:
    """Do whatever is left to do. The caller holds the member's lock."""
    source = Import.objects.select_related("member").filter(pk=import_id).first()
    if source and source.state == Import.State.IMPORTING:
        try:
            _import(source)
        except RefusedError as refusal:
            _end(source, Import.State.FAILED, one_line(str(refusal), 500))
        else:
            _end(source, Import.State.DONE)
    elif source and source.state == Import.State.UNDOING:
        _undo(source)


def _if_still_wanted(source: Import) -> QuerySet[Import]:
    """Empty once the member has undone the import, or deleted their account."""
    return Import.objects.filter(pk=source.pk, state=Import.State.IMPORTING)


def _is_brief(source: Import) -> bool:
    return (source.entries or 0) <= BRIEF_ENTRIES


def _import(source: Import) -> None:
    if source.position == source.entries:
        return
    if source.attempts >= MAX_ATTEMPTS:
        raise RefusedError("Kith was interrupted every time it tried. Please import it again.")
    _if_still_wanted(source).update(attempts=F("attempts") + 1)
    remaining = islice(enumerate(_checked_entries(source), 1), source.position, None)
    pace, announced_at = Pace(source.member_id, is_brief=_is_brief(source)), 0.0
    for batch in pace.batches(vet(source.member, remaining)):
        with pace.turn():
            if not _if_still_wanted(source).select_for_update().exists():
                return
            store(source, batch)
            source.attempts = 0
            source.save(update_fields=["imported", "duplicates", "skipped", "attempts"])
            if time.monotonic() - announced_at > ANNOUNCE_EVERY_SECONDS:
                announced_at = time.monotonic()
                actions.announce(source.member_id)


def _checked_entries(source: Import) -> Iterator[Entry]:
    """Read the whole file before giving any of it, so that a damaged one changes nothing."""
    if source.entries is None:
        first = _check(source)
        if len(first) == source.entries:
            return iter(first)
    return (item for item in _items(source) if isinstance(item, Entry))


def _check(source: Import) -> list[Entry]:
    """Count the entries and note the remarks. Returns the first entries, to save reading again."""
    count = letters = 0
    first, remarks = list[Entry](), dict[str, None]()
    for item in _items(source):
        if not isinstance(item, Entry):
            remarks[one_line(item, 500)] = None
            continue
        count += 1
        if count > limits.MAX_ENTRIES:
            raise RefusedError(
                f"The file has more than the limit of {limits.MAX_ENTRIES:,} entries."
            )
        if count <= ENTRIES_KEPT_FROM_CHECK and letters < LETTERS_KEPT_FROM_CHECK:
            letters += item.length
            first.append(item)
        if UNDECODABLE in item.title:
            remarks[NOT_UTF8] = None
    if not count:
        raise RefusedError("There are no links in this file.")
    source.entries = count
    _if_still_wanted(source).update(entries=count, remarks=list(remarks)[:MAX_REMARKS])
    return first


def _items(source: Import) -> Items:
    try:
        with formats.opened(source.upload) as contents:
            yield from contents.items
    except FileNotFoundError:  # As after a restore from a backup
        raise RefusedError("The file is no longer on the server. Please import it again.") from None


@transaction.atomic
def _end(source: Import, state: Import.State, failure: str = "") -> None:
    if _if_still_wanted(source).update(state=state, failure=failure):
        source.upload.unlink(missing_ok=True)
        actions.queue_line_up(source.member_id)
        actions.announce(source.member_id)


def _undo(source: Import) -> None:
    pace = Pace(source.member_id, is_brief=_is_brief(source))
    while visit_ids := list(source.visits.values_list("pk", flat=True)[: pace.size]):
        with pace.turn():
            _hand_over(source, visit_ids)
            forget_visits(source.member, Visit.objects.filter(pk__in=visit_ids, source=source))
    while bookmarks := dict(source.bookmarks.values_list("pk", "page")[: pace.size]):
        with pace.turn():
            Bookmark.objects.filter(pk__in=bookmarks).delete()
            page_ids = sorted(set(bookmarks.values()))
            pages_changed.send(sender=None, member_id=source.member_id, page_ids=page_ids)
    records: list[QuerySet[Overlap | Skip]] = [source.overlaps.all(), source.skips.all()]
    for rows in records:
        while ids := list(rows.values_list("pk", flat=True)[: pace.size]):
            with pace.turn():
                rows.model.objects.filter(pk__in=ids).delete()
    with transaction.atomic():
        source.delete()
        actions.queue_line_up(source.member_id)
        actions.announce(source.member_id)


def _hand_over(source: Import, visit_ids: list[int]) -> None:
    """A visit that another import's file has too becomes that import's."""
    heirs = Overlap.objects.filter(visit__in=visit_ids).exclude(source=source)
    inherited = defaultdict(list)
    for visit_id, heir_id in dict(heirs.values_list("visit", "source")).items():
        inherited[heir_id].append(visit_id)
    for heir_id, ids in inherited.items():
        Visit.objects.filter(pk__in=ids).update(source=heir_id)
